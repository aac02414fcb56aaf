#include "model/pv-chunk-writer.h"

#include "model/pv-outline.h"

/* A smaller leaf is as quick to read as its summaries would be. */
#define MIN_SUMMARIZED_EVENTS 4096

PvChunk
pv_chunk_describe (const PvEvents *events, guint64 first_event, guint32 n_open)
{
  PvChunk leaf = {
    .range = events->range,
    .reach_ns = events->range.start_ns,
    .first_event = first_event,
    .n_events = events->n_events,
    .n_spans = (events->n_events + n_open - events->n_carried) / 2,
    .n_rows = events->n_rows,
    .n_open = n_open,
  };
  guint32 depth = events->n_carried;
  guint32 least_depth = depth;

  for (guint32 i = 0; i < events->n_events && least_depth > 0; i++)
    {
      depth += 1 - 2 * (events->code[i] >> 31);
      least_depth = MIN (least_depth, depth);
    }
  if (least_depth < events->n_carried)
    leaf.reach_ns = events->carried[least_depth].start_ns;
  return leaf;
}

/* Takes OUTLINE over. */
static guint64
write_outline (PvStore *store, PvRows *outline, gboolean is_counter)
{
  g_auto (PvPacker) out;

  pv_packer_init (&out);
  pv_outline_pack (outline, is_counter, &out);
  g_atomic_rc_box_release (outline);
  return pv_store_append (store, PV_BLOCK_OUTLINE, &out);
}

static guint64
write_totals (PvStore *store, const PvTally *tally)
{
  g_auto (PvPacker) out;

  pv_packer_init (&out);
  pv_tally_pack (tally, &out);
  return pv_store_append (store, PV_BLOCK_TOTALS, &out);
}

static PvRows *
outline_counter (const PvPairs *pairs)
{
  g_autoptr (PvRows) rows = pv_rows_new_from_pairs (pairs, TRUE);

  return pv_outline_new (&rows, 1, pv_outline_choose_shift (pairs->events->range), TRUE);
}

static void
write_leaf_summaries (PvStore *store, PvChunk *leaf, const PvEvents *events, gboolean is_counter)
{
  g_auto (PvPairs) pairs;
  g_auto (PvTally) tally;

  pv_pairs_init (&pairs, events);
  pv_tally_init (&tally);
  pv_tally_add_pairs (&tally, &pairs, PV_RANGE_ALL);
  leaf->outline = write_outline (
      store, is_counter ? outline_counter (&pairs) : pv_outline_new_from_pairs (&pairs),
      is_counter);
  leaf->totals = write_totals (store, &tally);
}

void
pv_chunk_write_leaf (PvStore *store, PvChunk *leaf, const PvEvents *events, gboolean is_counter)
{
  g_auto (PvPacker) out;

  pv_packer_init (&out);
  pv_events_pack (events, &out);
  if (events->n_events >= MIN_SUMMARIZED_EVENTS)
    write_leaf_summaries (store, leaf, events, is_counter);
  leaf->body = pv_store_append (store, PV_BLOCK_EVENTS, &out);
}

/* Adds the child's totals to TALLY and its outline, or a small leaf's rows, to PARTS. */
static void
read_summaries (const PvChunkReader *reader, const PvChunk *child, PvTally *tally, GPtrArray *parts)
{
  g_autoptr (PvTotalList) totals = pv_chunk_acquire_totals (reader, child, PV_FETCH_ONCE);
  g_autoptr (PvRows) outline = pv_chunk_acquire_outline (reader, child, PV_FETCH_ONCE);
  g_autoptr (PvEvents) events = NULL;

  if (totals != NULL && outline != NULL)
    {
      pv_tally_add_list (tally, totals);
      g_ptr_array_add (parts, g_steal_pointer (&outline));
    }
  else if (child->level == 0
           && (events = pv_chunk_acquire_events (reader, child, PV_FETCH_ONCE)) != NULL)
    {
      g_auto (PvPairs) pairs;

      pv_pairs_init (&pairs, events);
      pv_tally_add_pairs (tally, &pairs, PV_RANGE_ALL);
      g_ptr_array_add (parts, pv_rows_new_from_pairs (&pairs, reader->is_counter));
    }
}

PvChunk
pv_chunk_write_group (const PvChunkReader *reader, const PvChunk *children)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func (g_atomic_rc_box_release);
  PvChunk group = {
    .range = { children[0].range.start_ns, children[PV_GROUP_SIZE - 1].range.end_ns },
    .reach_ns = children[0].reach_ns,
    .first_event = children[0].first_event,
    .n_open = children[PV_GROUP_SIZE - 1].n_open,
    .level = children[0].level + 1,
  };
  g_auto (PvTally) tally;
  g_auto (PvPacker) out;

  pv_tally_init (&tally);
  pv_packer_init (&out);
  for (guint32 i = 0; i < PV_GROUP_SIZE; i++)
    {
      group.reach_ns = MIN (group.reach_ns, children[i].reach_ns);
      group.n_events += children[i].n_events;
      group.n_spans += children[i].n_spans;
      group.n_rows = MAX (group.n_rows, children[i].n_rows);
      read_summaries (reader, &children[i], &tally, parts);
    }

  pv_chunk_group_pack (children, PV_GROUP_SIZE, &out);
  group.outline =
      write_outline (reader->store,
                     pv_outline_new ((PvRows *const *) parts->pdata, parts->len,
                                     pv_outline_choose_shift (group.range), reader->is_counter),
                     reader->is_counter);
  group.totals = write_totals (reader->store, &tally);
  group.body = pv_store_append (reader->store, PV_BLOCK_GROUP, &out);
  return group;
}
