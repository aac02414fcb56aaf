/* Opens, on another thread, the spool that a crash left. The run counts as unsaved. */
#pragma once

#include "ui/origins/pv-origin.h"

#define PV_TYPE_RECOVERED_ORIGIN (pv_recovered_origin_get_type ())
G_DECLARE_FINAL_TYPE (PvRecoveredOrigin, pv_recovered_origin, PV, RECOVERED_ORIGIN, PvOrigin)

/* Starts at once. PATH is that of a PvUnsavedRun. */
PvOrigin *pv_recovered_origin_new (const char *path);
