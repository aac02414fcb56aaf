/* Recent addresses and files, as rows that open them. It hides itself when there is none. */
#pragma once

#include <adwaita.h>

#define PV_TYPE_RECENT_LIST (pv_recent_list_get_type ())
G_DECLARE_FINAL_TYPE (PvRecentList, pv_recent_list, PV, RECENT_LIST, AdwBin)
