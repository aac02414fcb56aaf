/* The pages of a comparison, with the options that apply to all of them. */
#pragma once

#include <adwaita.h>

#include "ui/compare/pv-pairing.h"

#define PV_TYPE_CHANGE_DECK (pv_change_deck_get_type ())
G_DECLARE_FINAL_TYPE (PvChangeDeck, pv_change_deck, PV, CHANGE_DECK, GtkBox)

GtkWidget *pv_change_deck_new (PvPairing *pairing);
