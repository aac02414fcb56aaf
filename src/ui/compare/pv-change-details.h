/* The figures of a comparison's chosen row, and both sides' call durations. */
#pragma once

#include <adwaita.h>

#include "ui/compare/pv-pairing.h"

#define PV_TYPE_CHANGE_DETAILS (pv_change_details_get_type ())
G_DECLARE_FINAL_TYPE (PvChangeDetails, pv_change_details, PV, CHANGE_DETAILS, AdwBin)

GtkWidget *pv_change_details_new (PvPairing *pairing);
