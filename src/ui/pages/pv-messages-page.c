#include "ui/pages/pv-messages-page.h"

GtkWidget *
pv_messages_page_new (G_GNUC_UNUSED PvDocument *document, G_GNUC_UNUSED GtkBox *tools)
{
  return adw_bin_new ();
}
