#include "model/pv-totals.h"

#include "model/pv-snapshot-private.h"

typedef struct
{
  PvChunkReader reader;
  PvRange range;
  PvTally *tally;
  GCancellable *cancellable;
} Sum;

static void add_chunks (const Sum *sum, const PvChunk *chunks, guint32 n_chunks);

static void
add_chunk (const Sum *sum, const PvChunk *chunk)
{
  g_autoptr (PvTotalList) totals = NULL;
  g_autoptr (PvChunkGroup) group = NULL;
  g_autoptr (PvEvents) events = NULL;

  if (chunk->range.start_ns > sum->range.start_ns && chunk->range.end_ns < sum->range.end_ns)
    totals = pv_chunk_acquire_totals (&sum->reader, chunk, PV_FETCH_AND_KEEP);
  if (totals == NULL && chunk->level > 0)
    group = pv_chunk_acquire_group (&sum->reader, chunk, PV_FETCH_AND_KEEP);
  if (totals == NULL && chunk->level == 0)
    events = pv_chunk_acquire_events (&sum->reader, chunk, PV_FETCH_AND_KEEP);

  if (totals != NULL)
    pv_tally_add_list (sum->tally, totals);
  else if (group != NULL)
    add_chunks (sum, group->chunks, group->length);
  else if (events != NULL)
    pv_tally_add_events (sum->tally, events, sum->range);
}

static void
add_chunks (const Sum *sum, const PvChunk *chunks, guint32 n_chunks)
{
  for (guint32 i = 0; i < n_chunks && !g_cancellable_is_cancelled (sum->cancellable); i++)
    if (chunks[i].range.end_ns >= sum->range.start_ns
        && chunks[i].range.start_ns <= sum->range.end_ns)
      add_chunk (sum, &chunks[i]);
}

GArray *
pv_snapshot_sum (PvSnapshot *self, guint32 track, PvRange range, GCancellable *cancellable)
{
  g_auto (PvTally) tally;
  Sum sum = { pv_snapshot_get_reader (self, track),
              { MAX (range.start_ns, -PV_MAX_TIME_NS), MIN (range.end_ns, PV_MAX_TIME_NS + 1) },
              &tally,
              cancellable };
  const PvTrackState *state = sum.reader.state;
  PvEvents after_last_event = {
    .range = { state->size.range.end_ns, pv_snapshot_get_range (self).end_ns },
    .n_carried = state->size.n_open,
    .n_rows = state->size.n_open,
    .carried = state->open,
  };

  pv_tally_init (&tally);
  if (sum.range.start_ns < sum.range.end_ns)
    {
      add_chunks (&sum, state->roots, state->n_roots);
      pv_tally_add_events (&tally, &after_last_event, sum.range);
    }
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_array_ref (tally.totals);
}
