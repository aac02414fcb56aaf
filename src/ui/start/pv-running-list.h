/* The local programs that can be connected to. It is hidden while there are none. */
#pragma once

#include <adwaita.h>

#define PV_TYPE_RUNNING_LIST (pv_running_list_get_type ())
G_DECLARE_FINAL_TYPE (PvRunningList, pv_running_list, PV, RUNNING_LIST, AdwBin)
