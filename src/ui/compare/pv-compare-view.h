/* The content of a comparison tab: the verdict, both timelines and the changes. */
#pragma once

#include <adwaita.h>

#include "ui/compare/pv-pairing.h"

#define PV_TYPE_COMPARE_VIEW (pv_compare_view_get_type ())
G_DECLARE_FINAL_TYPE (PvCompareView, pv_compare_view, PV, COMPARE_VIEW, AdwBin)

/* Holds PAIRING. */
GtkWidget *pv_compare_view_new (PvPairing *pairing);
PvPairing *pv_compare_view_get_pairing (PvCompareView *self);
