/* The two sides of a pairing, each with its title, frame strip and lanes, and their controls.
 *
 *   "layout-changed" (gboolean is_stacked)
 */
#pragma once

#include <adwaita.h>

#include "ui/compare/pv-pairing.h"

#define PV_TYPE_TWIN_TIMELINES (pv_twin_timelines_get_type ())
G_DECLARE_FINAL_TYPE (PvTwinTimelines, pv_twin_timelines, PV, TWIN_TIMELINES, AdwBin)

GtkWidget *pv_twin_timelines_new (PvPairing *pairing);
/* FALSE when both sides hold only totals, and so just their titles are shown. */
gboolean pv_twin_timelines_has_lanes (PvTwinTimelines *self);
