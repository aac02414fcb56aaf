/* Lets the user choose the zone or instant whose name marks the frames of a tab's capture. */
#pragma once

#include "ui/capture/pv-capture-tab.h"

#define PV_TYPE_MARKER_ROW (pv_marker_row_get_type ())
G_DECLARE_FINAL_TYPE (PvMarkerRow, pv_marker_row, PV, MARKER_ROW, AdwActionRow)

GtkWidget *pv_marker_row_new (PvCaptureTab *tab);
