#include "ui/timeline/pv-scene-lookup.h"

gpointer
pv_scene_lookup_new (gsize size, const PvScene *scene, double x, double y)
{
  PvSceneLookup *self = g_malloc0 (size);

  self->scene = (PvScene){ .snapshot = pv_snapshot_ref (scene->snapshot),
                           .layout = pv_layout_ref (scene->layout),
                           .range = scene->range,
                           .width = scene->width,
                           .height = scene->height,
                           .scroll_y = scene->scroll_y };
  if (scene->selected_span != NULL)
    {
      self->selected_span = *scene->selected_span;
      self->scene.selected_span = &self->selected_span;
    }
  self->x = x;
  self->y = y;
  return self;
}

void
pv_scene_lookup_free (gpointer data)
{
  PvSceneLookup *self = data;

  pv_snapshot_unref (self->scene.snapshot);
  pv_layout_unref (self->scene.layout);
  g_free (self);
}

void
pv_scene_lookup_find_hit (gpointer data)
{
  PvSceneLookup *self = data;

  self->hit = pv_scene_hit (&self->scene, self->x, self->y);
}
