#include "model/pv-pvcap.h"

#include <glib/gi18n.h>
#include <string.h>

#include "model/pv-error.h"
#include "model/pv-journal.h"
#include "model/pv-snapshot-private.h"

gboolean
pv_pvcap_has_magic (const guint8 *head, gsize length)
{
  return length >= PV_STORE_MAGIC_SIZE && memcmp (head, PV_STORE_MAGIC, PV_STORE_MAGIC_SIZE) == 0;
}

static gboolean
scan (PvStore *store, guint64 offset, PvCatalog *catalog, GPtrArray *roots, PvProgressFunc progress,
      gpointer data, GCancellable *cancellable, GError **error)
{
  guint64 end = offset;
  guint32 n_applied = 0;
  gboolean is_finished = FALSE;
  PvBlockKind kind;

  for (guint64 expected = offset; pv_store_find_block (store, &offset, &kind, &end);
       expected = offset = end)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (offset != expected)
        pv_store_report_damage (store, expected);
      is_finished |= kind == PV_BLOCK_INDEX;
      if (kind != PV_BLOCK_CATALOG && kind != PV_BLOCK_INDEX)
        continue;
      if (!pv_journal_apply (store, offset, kind, catalog, roots))
        pv_store_report_damage (store, offset);
      else if (n_applied++ % 256 == 0 && progress != NULL)
        progress ((double) offset / (double) pv_store_get_size (store), data);
    }

  if (n_applied == 0)
    {
      g_set_error_literal (error, PV_ERROR, PV_ERROR_EMPTY,
                           _ ("The capture is cut off or damaged before its first data"));
      return FALSE;
    }
  pv_table_set_length (&catalog->tables[PV_TABLE_IRREGULARITIES], PV_N_IRREGULARITIES);
  if (!is_finished)
    pv_catalog_count_irregular (catalog, PV_IRREGULAR_CUT_OFF, 1);
  return TRUE;
}

/* The spans that a track leaves open are in its last leaf. */
static void
read_open_spans (PvSnapshot *snapshot, guint32 track)
{
  PvChunkReader reader = pv_snapshot_get_reader (snapshot, track);
  PvTrackState *state = reader.state;
  const PvChunk *last = state->n_roots > 0 ? &state->roots[state->n_roots - 1] : NULL;
  g_autoptr (PvEvents) events = NULL;
  PvChunk leaf;

  if (last != NULL && last->n_open > 0
      && pv_chunk_find_leaf (&reader, last->first_event + last->n_events - 1, -PV_MAX_TIME_NS,
                             &leaf))
    events = pv_chunk_acquire_events (&reader, &leaf, PV_FETCH_ONCE);
  if (events != NULL)
    {
      state->open = g_new (PvOpenSpan, events->n_rows);
      state->size.n_open = pv_events_list_open (events, state->open);
    }
}

static PvSnapshot *
assemble (PvStore *store, PvCatalog *catalog, const GPtrArray *roots)
{
  const PvTable *descriptions = &catalog->tables[PV_TABLE_TRACKS];
  GPtrArray *tracks = g_ptr_array_new_with_free_func (pv_track_state_unref);
  PvSnapshot *snapshot;
  PvRange *range;

  for (guint32 track = 0; track < descriptions->length; track++)
    {
      const GArray *chunks = roots->pdata[track];
      gboolean is_known = pv_table_row (descriptions, PvTrack, track)->kind < PV_N_TRACK_KINDS;

      g_ptr_array_add (tracks, pv_track_state_new ((const PvChunk *) (gconstpointer) chunks->data,
                                                   is_known ? chunks->len : 0, NULL, NULL, 0));
    }

  pv_catalog_mend (catalog);
  range = &((PvExtent *) pv_table_edit (&catalog->tables[PV_TABLE_EXTENT], 0))->range;
  for (guint32 track = 0; track < tracks->len; track++)
    {
      const PvTrackState *state = tracks->pdata[track];

      if (state->n_roots > 0)
        *range = (PvRange){ MIN (range->start_ns, state->size.range.start_ns),
                            MAX (range->end_ns, state->size.range.end_ns) };
    }

  snapshot = pv_snapshot_new (store, pv_catalog_share (catalog), tracks);
  for (guint32 track = 0; track < tracks->len; track++)
    read_open_spans (snapshot, track);
  return snapshot;
}

PvSnapshot *
pv_pvcap_open (int fd, PvProgressFunc progress, gpointer data, GCancellable *cancellable,
               GError **error)
{
  g_autoptr (PvStore) store = pv_store_open (fd, error);
  g_autoptr (GPtrArray) roots = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_auto (PvCatalog) catalog;
  guint64 first_block;

  pv_catalog_init (&catalog);
  if (store == NULL)
    return NULL;
  first_block = pv_store_load_let_go (store);
  if (!pv_journal_apply (store, pv_store_find_index (store), PV_BLOCK_INDEX, &catalog, roots)
      && !scan (store, first_block, &catalog, roots, progress, data, cancellable, error))
    return NULL;
  return assemble (store, &catalog, roots);
}
