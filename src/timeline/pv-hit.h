/* What lies at a point of a scene, and beside a span. These may read a few chunks from the disk. */
#pragma once

#include "timeline/pv-scene.h"
#include "timeline/pv-tip.h"

typedef enum
{
  PV_HIT_NOTHING,
  PV_HIT_GROUP, /* in the gutter */
  PV_HIT_FRAME,
  PV_HIT_SPAN,
  PV_HIT_GAP,
} PvHitKind;

/* The pointers live as long as the scene's layout and snapshot. */
typedef struct
{
  PvHitKind kind;
  const PvGroup *group;
  const PvLane *lane;
  const PvGap *gap;
  PvPick span;
  guint32 frame;
} PvHit;

/* Among spans narrower than a pixel it finds the longest, whose colour the pixel has. */
PvHit pv_scene_hit (const PvScene *self, double x, double y);
/* NULL when there is nothing to say. */
PvTip *pv_hit_dup_tip (const PvHit *self, PvSnapshot *snapshot);

typedef enum
{
  PV_STEP_PARENT,
  PV_STEP_CHILD,
  PV_STEP_PREVIOUS,
  PV_STEP_NEXT,
} PvStep;

/* Previous and next keep to the row. FALSE when there is no such span. */
gboolean pv_span_step (PvSnapshot *snapshot, const PvPick *from, PvStep step, PvPick *to);
/* An outermost zone that is in view, for the keyboard to start from. */
gboolean pv_scene_find_first_zone (const PvScene *self, PvPick *zone);
/* The frame before or after the one in the middle of VIEW, or PV_NONE. */
guint32 pv_frame_step (const PvSnapshot *snapshot, PvRange view, gboolean forward);
