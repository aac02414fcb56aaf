/* The answer of a comparison in a sentence, with its caveats and both sides' frame times. */
#pragma once

#include <adwaita.h>

#include "ui/compare/pv-pairing.h"

#define PV_TYPE_VERDICT_BAR (pv_verdict_bar_get_type ())
G_DECLARE_FINAL_TYPE (PvVerdictBar, pv_verdict_bar, PV, VERDICT_BAR, GtkBox)

GtkWidget *pv_verdict_bar_new (PvPairing *pairing);
