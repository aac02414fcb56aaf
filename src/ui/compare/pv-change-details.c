#include "ui/compare/pv-change-details.h"

GtkWidget *
pv_change_details_new (G_GNUC_UNUSED PvPairing *pairing)
{
  return adw_bin_new ();
}
