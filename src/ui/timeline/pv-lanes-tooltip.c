/* GTK asks for a tooltip at once, but making one may read chunks. So a query starts a lookup, and
 * its end has GTK ask again. */

#include <math.h>

#include "ui/timeline/pv-backdrop.h"
#include "ui/timeline/pv-lanes-actions.h"
#include "ui/timeline/pv-scene-lookup.h"

/* The last tip stands in for the next this close to its place, so that it does not blink. */
#define REACH_PIXELS 12

typedef struct
{
  PvLanesArea *area;
  PvLookups *lookups;
  PvSceneLookup *asked; /* the latest question */
  PvTip *tip;           /* the latest answer */
  double tip_x;
  double tip_y;
} Tooltip;

typedef struct
{
  PvSceneLookup base;
  Tooltip *tooltip;
  PvTip *tip;
} TipLookup;

static void
find_tip (gpointer data)
{
  TipLookup *lookup = data;

  pv_scene_lookup_find_hit (lookup);
  lookup->tip = pv_hit_dup_tip (&lookup->base.hit, lookup->base.scene.snapshot);
}

static void
keep_tip (gpointer data)
{
  TipLookup *lookup = data;
  Tooltip *self = lookup->tooltip;

  g_clear_pointer (&self->tip, pv_tip_free);
  self->tip = g_steal_pointer (&lookup->tip);
  self->tip_x = lookup->base.x;
  self->tip_y = lookup->base.y;
  pv_tooltip_refresh (GTK_WIDGET (self->area));
}

static void
free_tip_lookup (gpointer data)
{
  g_clear_pointer (&((TipLookup *) data)->tip, pv_tip_free);
  pv_scene_lookup_free (data);
}

static gboolean
was_asked (const Tooltip *self, const PvScene *scene, int x, int y)
{
  const PvSceneLookup *asked = self->asked;

  return asked != NULL && asked->x == x && asked->y == y && asked->scene.width == scene->width
         && asked->scene.scroll_y == scene->scroll_y
         && asked->scene.range.start_ns == scene->range.start_ns
         && asked->scene.range.end_ns == scene->range.end_ns;
}

static gboolean
on_query (PvLanesArea *area, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip, Tooltip *self)
{
  static const PvLookupClass klass = { find_tip, keep_tip, free_tip_lookup };
  PvScene scene;

  if (by_keyboard || !pv_lanes_area_get_scene (area, &scene))
    return FALSE;

  if (!was_asked (self, &scene, x, y))
    {
      TipLookup *lookup = pv_scene_lookup_new (sizeof *lookup, &scene, x, y);

      g_clear_pointer (&self->asked, pv_scene_lookup_free);
      self->asked = pv_scene_lookup_new (sizeof *self->asked, &scene, x, y);
      lookup->tooltip = self;
      pv_lookups_replace (self->lookups, &klass, lookup);
    }
  gtk_tooltip_set_tip_area (tooltip, &(GdkRectangle){ x - 12, y - 8, 24, 24 });
  return hypot (x - self->tip_x, y - self->tip_y) <= REACH_PIXELS
         && pv_tooltip_show_tip (tooltip, self->tip);
}

/* The question holds a snapshot, and with it a capture that the tab may have left. */
static void
forget_question (Tooltip *self)
{
  g_clear_pointer (&self->asked, pv_scene_lookup_free);
}

static void
free_tooltip (gpointer data)
{
  Tooltip *self = data;

  pv_lookups_free (self->lookups);
  forget_question (self);
  g_clear_pointer (&self->tip, pv_tip_free);
  g_free (self);
}

void
pv_lanes_tooltip_attach (PvLanesArea *area)
{
  Tooltip *self = g_new (Tooltip, 1);

  *self = (Tooltip){ .area = area, .lookups = pv_lookups_new () };
  g_object_set_data_full (G_OBJECT (area), "pv-tooltip", self, free_tooltip);
  g_signal_connect (area, "query-tooltip", G_CALLBACK (on_query), self);
  g_signal_connect_swapped (area, "rearranged", G_CALLBACK (forget_question), self);
  gtk_widget_set_has_tooltip (GTK_WIDGET (area), TRUE);
}
