/* The table of every name in a comparison. Its own controls go in TOOLS. */
#pragma once

#include <adwaita.h>

#include "ui/compare/pv-pairing.h"

#define PV_TYPE_CHANGE_NAMES_PAGE (pv_change_names_page_get_type ())
G_DECLARE_FINAL_TYPE (PvChangeNamesPage, pv_change_names_page, PV, CHANGE_NAMES_PAGE, AdwBin)

GtkWidget *pv_change_names_page_new (PvPairing *pairing, GtkBox *tools);
