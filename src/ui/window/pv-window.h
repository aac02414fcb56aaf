/* The main window: a header bar, and either the start page or a tab per capture or comparison. */
#pragma once

#include "ui/capture/pv-capture-tab.h"
#include "ui/compare/pv-compare-tab.h"

#define PV_TYPE_WINDOW (pv_window_get_type ())
G_DECLARE_FINAL_TYPE (PvWindow, pv_window, PV, WINDOW, AdwApplicationWindow)

PvWindow *pv_window_new (GtkApplication *application);

/* Shows ORIGIN in a new tab, and takes the caller's reference. */
void pv_window_take_origin (PvWindow *self, PvOrigin *origin);
/* NULL when the selected tab is not a capture, or there is none. */
PvCaptureTab *pv_window_get_capture_tab (PvWindow *self);

/* Compares two runs in a new tab. Holds the snapshots, and copies the scopes and the titles, which
 * are plain text. */
void pv_window_show_comparison (PvWindow *self, const PvCompareRun *before,
                                const char *before_title, const PvCompareRun *after,
                                const char *after_title);
/* Shows both in tabs of their own, and their comparison in a third. Takes the references. */
void pv_window_take_origins_to_compare (PvWindow *self, PvOrigin *before, PvOrigin *after);
/* NULL when the selected tab is not a comparison, or there is none. */
PvCompareTab *pv_window_get_compare_tab (PvWindow *self);
