/* How far a job on another thread has come, and the way to cancel it.
 *
 *   "changed" ()   emitted in the main thread, at most once per thousandth
 */
#pragma once

#include <gio/gio.h>

#define PV_TYPE_PROGRESS (pv_progress_get_type ())
G_DECLARE_FINAL_TYPE (PvProgress, pv_progress, PV, PROGRESS, GCancellable)

PvProgress *pv_progress_new (void);
/* A PvProgressFunc, for any thread. */
void pv_progress_report (double fraction, gpointer self);
double pv_progress_get_fraction (PvProgress *self);
