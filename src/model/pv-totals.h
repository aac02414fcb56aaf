/* Sums per key over a range, from chunk summaries. It may read the disk. */
#pragma once

#include "model/pv-snapshot.h"

typedef struct
{
  guint64 count; /* calls, folded ones included */
  gint64 total_ns;
  gint64 self_ns;
  guint32 key;
} PvTotal;

/* An array of PvTotal, in no order, equal to the sums over pv_snapshot_walk(); NULL when
 * cancelled. Only the chunks at the edges of RANGE are scanned. */
GArray *pv_snapshot_sum (PvSnapshot *self, guint32 track, PvRange range, GCancellable *cancellable);
