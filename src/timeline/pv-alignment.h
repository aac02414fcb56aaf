/* Says which time of one capture is shown beside a time of another. Sides are 0 and 1. */
#pragma once

#include "model/pv-snapshot.h"

typedef enum
{
  PV_ALIGNMENT_MEDIAN_FRAME,
  PV_ALIGNMENT_START,
  PV_ALIGNMENT_FRAME_NUMBER, /* counted from the first frame of each side's range */
  PV_ALIGNMENT_OFFSET,       /* by the starts of the sides' ranges, inside the captures or not */
} PvAlignmentKind;

typedef struct
{
  const PvSnapshot *snapshot; /* borrowed */
  PvRange range;              /* the part that is compared; may be PV_RANGE_ALL */
} PvAlignedSide;

/* It owns nothing. */
typedef struct
{
  struct
  {
    const PvSnapshot *snapshot;
    PvRange home; /* what the side shows first; the two starts go together */
    guint32 first_frame;
  } sides[2];
  gboolean follows_frames;
} PvAlignment;

/* Unless both ranges hold a whole frame, the kinds that need frames align by start. */
PvAlignment pv_alignment_make (PvAlignmentKind kind, const PvAlignedSide sides[2]);
void pv_alignment_swap (PvAlignment *self);

/* What the other side shows when side FROM shows VIEW. It has the same length. */
PvRange pv_alignment_map (const PvAlignment *self, guint from, PvRange view);
/* Two views of one length that hold both TARGETS, with their starts at the same place. */
void pv_fit_both (const PvRange targets[2], PvRange views[2]);
