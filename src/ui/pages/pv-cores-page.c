#include "ui/pages/pv-cores-page.h"

GtkWidget *
pv_cores_page_new (G_GNUC_UNUSED PvDocument *document, G_GNUC_UNUSED GtkBox *tools)
{
  return adw_bin_new ();
}
