#include "ui/compare/pv-change-flame-page.h"

GtkWidget *
pv_change_flame_page_new (G_GNUC_UNUSED PvPairing *pairing, G_GNUC_UNUSED GtkBox *tools)
{
  return adw_bin_new ();
}
