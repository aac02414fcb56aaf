/* What a window shows while it has no tabs. Focusing it focuses the address. */
#pragma once

#include <adwaita.h>

#define PV_TYPE_START_PAGE (pv_start_page_get_type ())
G_DECLARE_FINAL_TYPE (PvStartPage, pv_start_page, PV, START_PAGE, AdwBin)
