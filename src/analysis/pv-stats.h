/* Statistics per zone name. Computing them may read the disk, so keep it off the main thread.
 *
 * A zone that crosses an edge of the scope counts once, with the part that is inside.
 *
 * Aggregates add to their names' rows. Durations are then in pv_unit_of_snapshot(), and those that
 * sums cannot give are PV_AMOUNT_UNKNOWN.
 */
#pragma once

#include "analysis/pv-scope.h"
#include "analysis/pv-units.h"

typedef struct
{
  const char *name;  /* interned by the capture: the same pointer in each of its snapshots */
  const char *group; /* of `site` */
  guint32 site;      /* the capture's first with this name */
  guint64 count;     /* calls, folded ones included */
  gint64 total_ns;
  gint64 self_ns;
  gint64 min_ns;
  gint64 mean_ns;
  gint64 median_ns; /* percentiles are by nearest rank, and within 1% */
  gint64 p95_ns;
  gint64 p99_ns;
  gint64 max_ns;
  gint64 per_frame_ns; /* the time inside the scope's whole frames, over their number; or 0 */
} PvStatsRow;

/* Immutable, so any thread may use one. It holds its snapshot. */
typedef struct PvStats PvStats;

/* NULL when cancelled. SCOPE may be NULL. */
PvStats *pv_stats_new (PvSnapshot *snapshot, const PvScope *scope, GCancellable *cancellable);
PvStats *pv_stats_ref (PvStats *self);
void pv_stats_unref (PvStats *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvStats, pv_stats_unref)

PvSnapshot *pv_stats_get_snapshot (const PvStats *self);
/* A row per name with a zone or an aggregate in the scope: largest total first, then by name. */
const PvStatsRow *pv_stats_get_rows (const PvStats *self, guint32 *n_rows);
/* Whether any row knows the duration at OFFSET in PvStatsRow. TRUE when there are no rows. */
gboolean pv_stats_knows_field (const PvStats *self, gsize offset);
guint64 pv_stats_get_n_zones (const PvStats *self);
/* Threads with a zone or a call tree in the scope. */
guint32 pv_stats_get_n_threads (const PvStats *self);
/* Frames wholly inside the scope. */
guint32 pv_stats_get_n_frames (const PvStats *self);

/* Remembers what it has read, to follow a live capture. One thread at a time may use it. */
typedef struct PvStatsAccumulator PvStatsAccumulator;

PvStatsAccumulator *pv_stats_accumulator_new (void);
void pv_stats_accumulator_free (PvStatsAccumulator *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvStatsAccumulator, pv_stats_accumulator_free)

/* Gives what pv_stats_new() would. For the same scope and a later snapshot it reads only the new
 * zones; for anything else it starts again by itself. A cancelled call keeps its progress. */
PvStats *pv_stats_accumulator_update (PvStatsAccumulator *self, PvSnapshot *snapshot,
                                      const PvScope *scope, GCancellable *cancellable);
