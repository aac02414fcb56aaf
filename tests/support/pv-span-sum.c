#include "support/pv-span-sum.h"

typedef struct
{
  PvSnapshot *snapshot;
  const char *name;
  PvTestSum spans;
} Walk;

static void
add_span (const PvSpan *span, gpointer data)
{
  Walk *walk = data;

  if (walk->name != NULL
      && !g_str_equal (pv_snapshot_get_site (walk->snapshot, span->key)->name, walk->name))
    return;

  walk->spans.count++;
  walk->spans.n_unclosed += (span->flags & PV_SPAN_UNCLOSED) != 0;
  walk->spans.total_ns = pv_add_saturated (walk->spans.total_ns, span->end_ns - span->start_ns);
  walk->spans.sum += span->value;
  walk->spans.max_depth = MAX (walk->spans.max_depth, span->depth);
}

PvTestSum
pv_test_sum (PvSnapshot *snapshot, PvTrackKind kind, const char *name)
{
  static const PvSpanVisitor visitor = { .leave = add_span };
  Walk walk = { .snapshot = snapshot, .name = name };

  for (guint32 track = 0; track < pv_snapshot_get_n_tracks (snapshot); track++)
    if (pv_snapshot_get_track (snapshot, track)->kind == kind)
      pv_snapshot_walk (snapshot, track, PV_RANGE_ALL, &visitor, &walk, NULL);

  return walk.spans;
}
