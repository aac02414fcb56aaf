/* What lies at a point of a scene, and beside a span. These may read a few chunks from the disk,
 * but not for a point in the gutter or the header. */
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

/* Of the lanes that stay put under the header. */
int pv_scene_get_fixed_height (const PvScene *self);
/* The position in the layout that is shown at Y, and the reverse. */
int pv_scene_y_to_layout (const PvScene *self, double y);
int pv_scene_y_from_layout (const PvScene *self, int layout_y);

/* Among spans narrower than a pixel it finds the longest, whose colour the pixel has. */
PvHit pv_scene_hit (const PvScene *self, double x, double y);
/* The thread whose lanes or whose run on a core was hit, or PV_NONE. */
guint32 pv_hit_get_thread (const PvHit *self);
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
/* From a run on a core to the same run in its thread's lanes, and from a span of a thread to the
 * run on a core in which it began, or else to the next. */
gboolean pv_span_find_counterpart (PvSnapshot *snapshot, const PvPick *from, PvPick *to);
/* The neighbour on the same core of FROM, or of its counterpart when it is a thread's. */
gboolean pv_span_step_on_core (PvSnapshot *snapshot, const PvPick *from, PvStep step, PvPick *to);
/* The span in view that is nearest to FROM, in the next lane above or below that has one. */
gboolean pv_scene_step_lane (const PvScene *self, const PvPick *from, gboolean below, PvPick *to);
/* An outermost zone that is in view, for the keyboard to start from. */
gboolean pv_scene_find_first_zone (const PvScene *self, PvPick *zone);
/* The frame before or after the one in the middle of VIEW, or PV_NONE. */
guint32 pv_frame_step (const PvSnapshot *snapshot, PvRange view, gboolean forward);
