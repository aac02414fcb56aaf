#include "ui/compare/pv-verdict-bar.h"

GtkWidget *
pv_verdict_bar_new (G_GNUC_UNUSED PvPairing *pairing)
{
  return adw_bin_new ();
}
