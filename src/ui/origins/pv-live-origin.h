/* Receives one run of a program. */
#pragma once

#include "live/pv-address.h"
#include "ui/origins/pv-origin.h"

#define PV_TYPE_LIVE_ORIGIN (pv_live_origin_get_type ())
G_DECLARE_FINAL_TYPE (PvLiveOrigin, pv_live_origin, PV, LIVE_ORIGIN, PvOrigin)

/* Starts to connect. ADDRESS is as the user typed it; a mistake in it makes the origin fail. */
PvOrigin *pv_live_origin_new (const char *address);
/* Starts the demo, which ends with the connection. */
PvOrigin *pv_live_origin_new_for_demo (void);
