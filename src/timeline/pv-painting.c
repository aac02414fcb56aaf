#include "timeline/pv-painting.h"

#include <math.h>

#define OVERHANG 8

int
pv_painting_time_to_x (const PvPainting *self, gint64 time_ns)
{
  double x = floor (pv_viewport_time_to_x (&self->viewport, time_ns));

  return self->plot.x + (int) CLAMP (x, -OVERHANG, self->plot.width + OVERHANG);
}

int
pv_painting_place_y (const PvPainting *self, int layout_y)
{
  return self->plot.y + (layout_y - self->scene->scroll_y) * self->canvas->scale;
}

PvBox
pv_painting_place_range (const PvPainting *self, PvRange range, int y, int height)
{
  int left = pv_painting_time_to_x (self, range.start_ns);
  int right = pv_painting_time_to_x (self, range.end_ns);

  return (PvBox){ left, y, MAX (right - left, 1), height };
}
