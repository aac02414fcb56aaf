#include "ui/compare/pv-change-deck.h"

GtkWidget *
pv_change_deck_new (G_GNUC_UNUSED PvPairing *pairing)
{
  return adw_bin_new ();
}
