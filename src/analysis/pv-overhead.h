/* What profiling cost the profiled program, from the figures that its profiler measured. These
 * cost a pass over the tracks, read no disk, and are for any thread. */
#pragma once

#include "model/pv-snapshot.h"

/* Means over the whole capture. Those per frame are 0 when it has no frames. */
typedef struct
{
  gint64 zone_cost_ps;
  gint64 zones_per_frame_ns;  /* the cost of a frame's zones, on all threads together */
  gint64 thread_per_frame_ns; /* CPU time of the profiler's own thread; 0 when unknown */
  gint64 per_frame_ns;        /* the sum of the two */
  double zones_per_frame;
  double frame_share; /* per_frame_ns over the mean frame: 0.01 is 1% */
} PvOverhead;

/* FALSE, with OVERHEAD all zero, when the source does not tell its cost. */
gboolean pv_overhead_measure (const PvSnapshot *snapshot, PvOverhead *overhead);
/* A translated sentence on the cost per frame and its parts. */
char *pv_overhead_describe (const PvOverhead *overhead);
