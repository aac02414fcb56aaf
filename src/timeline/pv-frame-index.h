/* Finds the slowest of any run of frames in logarithmic time. For one thread at a time. */
#pragma once

#include "model/pv-snapshot.h"

typedef struct PvFrameIndex PvFrameIndex;

PvFrameIndex *pv_frame_index_new (void);
void pv_frame_index_free (PvFrameIndex *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvFrameIndex, pv_frame_index_free)

/* Costs only the new frames when SNAPSHOT continues the one before. */
void pv_frame_index_update (PvFrameIndex *self, PvSnapshot *snapshot);

guint32 pv_frame_index_get_n_frames (const PvFrameIndex *self);
gint64 pv_frame_index_get_duration (const PvFrameIndex *self, guint32 frame);
/* The earliest of the slowest, among the frames from FIRST up to END; there is at least one. */
guint32 pv_frame_index_find_slowest (const PvFrameIndex *self, guint32 first, guint32 end);
/* The median of an even sample of the frames, or 0 when there are none. */
gint64 pv_frame_index_get_typical (const PvFrameIndex *self);
/* Whether it took more than one and a half typical frames. */
gboolean pv_frame_index_is_slow (const PvFrameIndex *self, guint32 frame);

/* The frames that touch RANGE are those from FIRST up to END. FALSE when there are none. */
gboolean pv_find_frames_in_range (const PvSnapshot *snapshot, PvRange range, guint32 *first,
                                  guint32 *end);
