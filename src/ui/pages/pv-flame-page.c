#include "ui/pages/pv-flame-page.h"

GtkWidget *
pv_flame_page_new (G_GNUC_UNUSED PvDocument *document, G_GNUC_UNUSED GtkBox *tools)
{
  return adw_bin_new ();
}
