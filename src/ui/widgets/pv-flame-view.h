/* Shows a PvFlame, with zooming, scrolling, a selected bar and tooltips.
 *
 *   "chosen" ()   the user selected a bar, or none
 *   "zoomed" ()   the window changed
 */
#pragma once

#include <gtk/gtk.h>

#include "timeline/pv-flame-scene.h"

#define PV_TYPE_FLAME_VIEW (pv_flame_view_get_type ())
G_DECLARE_FINAL_TYPE (PvFlameView, pv_flame_view, PV, FLAME_VIEW, GtkWidget)

/* STYLE and its DATA outlive the view. */
PvFlameView *pv_flame_view_new (const PvFlameStyle *style, gpointer data);

/* Takes FLAME over. Within one capture, the zoom and the selection stay on their paths. */
void pv_flame_view_take_flame (PvFlameView *self, PvFlame *flame);
/* What is shown now. Its flame is NULL until there is one. */
const PvFlameScene *pv_flame_view_get_scene (PvFlameView *self);
/* For a vertical scrollbar. */
GtkAdjustment *pv_flame_view_get_adjustment (PvFlameView *self);
void pv_flame_view_set_highlighted_name (PvFlameView *self, const char *name);

/* The rest need a flame. */

/* Selects NODE, which may be PV_NONE, and brings it into view. */
void pv_flame_view_select (PvFlameView *self, guint32 node);
/* The same on the user's behalf, which emits "chosen". */
void pv_flame_view_choose (PvFlameView *self, guint32 node);
void pv_flame_view_set_window (PvFlameView *self, PvFlameSpan window);
/* PV_NONE shows everything. */
void pv_flame_view_zoom_to (PvFlameView *self, guint32 node);
gboolean pv_flame_view_is_zoomed (PvFlameView *self);
void pv_flame_view_set_hovered (PvFlameView *self, guint32 node);
