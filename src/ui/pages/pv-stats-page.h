/* Statistics per zone name, for the selected range. Its table's rows are PvStatsRow. */
#pragma once

#include <adwaita.h>

#include "ui/pv-document.h"

#define PV_TYPE_STATS_PAGE (pv_stats_page_get_type ())
G_DECLARE_FINAL_TYPE (PvStatsPage, pv_stats_page, PV, STATS_PAGE, AdwBin)

/* A PvPageFunc. */
GtkWidget *pv_stats_page_new (PvDocument *document, GtkBox *tools);
