/* Frame times, and frames from a marker of the user's choice. Any thread may call these. */
#pragma once

#include "analysis/pv-scope.h"

/* Of the frames wholly inside a scope; all zero when there is none. Percentiles are exact, by
 * nearest rank. */
typedef struct
{
  guint32 count;
  guint32 worst_frame; /* the first of the longest */
  gint64 mean_ns;
  gint64 median_ns;
  gint64 p95_ns;
  gint64 p99_ns;
  gint64 worst_ns;
} PvFrameStats;

/* Sorts the frames' durations, and never reads the disk. */
PvFrameStats pv_frames_measure (const PvSnapshot *snapshot, const PvScope *scope);

/* The same capture with frames from the zones, or else the instants, named MARKER. N instants
 * give N - 1 frames. N zones give N, leaving out those inside another; where zones of several
 * threads overlap, only the thread with the most counts. It may read the disk.
 *
 * Fails with PV_ERROR_NOT_FOUND or G_IO_ERROR_CANCELLED. */
PvSnapshot *pv_frames_from_marker (PvSnapshot *snapshot, const char *marker,
                                   GCancellable *cancellable, GError **error);
