/* The painted part of a PvTimelineView. Its input is handled in pv-lanes-input.c. */
#pragma once

#include <gtk/gtk.h>

#include "timeline/pv-scene.h"
#include "ui/pv-document.h"

#define PV_TYPE_LANES_AREA (pv_lanes_area_get_type ())
G_DECLARE_FINAL_TYPE (PvLanesArea, pv_lanes_area, PV, LANES_AREA, GtkWidget)

/* NULL for none. */
PvDocument *pv_lanes_area_get_document (PvLanesArea *self);
void pv_lanes_area_set_document (PvLanesArea *self, PvDocument *document);
GtkAdjustment *pv_lanes_area_get_adjustment (PvLanesArea *self);
gboolean pv_lanes_area_has_lanes (PvLanesArea *self);

/* Valid until the document or the area changes. FALSE when nothing is shown. */
gboolean pv_lanes_area_get_scene (PvLanesArea *self, PvScene *scene);
void pv_lanes_area_set_collapsed (PvLanesArea *self, guint32 group, gboolean collapsed);
/* SPAN may be NULL. */
void pv_lanes_area_set_hovered (PvLanesArea *self, const PvPick *span);

/* Adds the controllers of the pointer and the keyboard. */
void pv_lanes_input_attach (PvLanesArea *area);
