/* The tab of one comparison: the wait for its two captures, a failure, or its views. Main thread.
 *
 *   "changed" ()   the titles or the state are new
 */
#pragma once

#include <adwaita.h>

#include "ui/compare/pv-pairing.h"
#include "ui/origins/pv-origin.h"

#define PV_TYPE_COMPARE_TAB (pv_compare_tab_get_type ())
G_DECLARE_FINAL_TYPE (PvCompareTab, pv_compare_tab, PV, COMPARE_TAB, AdwBin)

/* Holds PAIRING. */
PvCompareTab *pv_compare_tab_new (PvPairing *pairing);
/* Holds both, and compares them once files are read and programs have sent enough frames. */
PvCompareTab *pv_compare_tab_new_for_origins (PvOrigin *before, PvOrigin *after);

/* NULL while it waits, and after a failure. */
PvPairing *pv_compare_tab_get_pairing (PvCompareTab *self);
gboolean pv_compare_tab_has_failed (PvCompareTab *self);
/* "A ↔ B". */
char *pv_compare_tab_dup_title (PvCompareTab *self);
/* The part of each capture that is compared. */
char *pv_compare_tab_dup_subtitle (PvCompareTab *self);
