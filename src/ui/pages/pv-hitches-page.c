#include "ui/pages/pv-hitches-page.h"

GtkWidget *
pv_hitches_page_new (G_GNUC_UNUSED PvDocument *document, G_GNUC_UNUSED GtkBox *tools)
{
  return adw_bin_new ();
}
