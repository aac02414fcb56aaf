#include "timeline/pv-painting.h"

void
pv_paint_overlays (const PvPainting *painting)
{
  const PvScene *scene = painting->scene;

  for (guint i = 0; scene->hovered_thread != NULL && i < scene->layout->n_lanes; i++)
    {
      const PvLane *lane = &scene->layout->lanes[i];

      if (lane->kind == PV_LANE_SCHEDULE
          && pv_snapshot_get_track (scene->snapshot, lane->track)->owner == *scene->hovered_thread)
        pv_canvas_tint (painting->canvas,
                        pv_painting_place_range (painting, scene->range,
                                                 pv_painting_place_y (painting, lane->y),
                                                 lane->row_height * painting->canvas->scale),
                        painting->canvas->palette->accent, 24);
    }
}
