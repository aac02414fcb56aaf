#include "model/pv-snapshot-private.h"

typedef struct
{
  PvChunkReader reader;
  PvRange range;
  GCancellable *cancellable;
} Check;

/* The checksum is enough, and far quicker than decoding. */
static gboolean
check_block (PvStore *store, guint64 offset, PvBlockKind kind, guint32 track, const PvChunk *chunk)
{
  PvDamage *damage = pv_store_get_damage (store);
  g_autoptr (GBytes) bytes = NULL;

  if (offset == 0 || pv_store_is_let_go (store, offset))
    return TRUE;
  if (!pv_damage_has_block (damage, offset))
    bytes = pv_store_read (store, offset, kind);
  if (bytes != NULL
      && (g_bytes_get_size (bytes) < PV_COSTLY_BLOCK_BYTES
          || pv_damage_claim_block (damage, offset, track, chunk)))
    return TRUE;
  pv_damage_add_block (damage, offset);
  return FALSE;
}

static void
check_chunks (const Check *check, const PvChunk *chunks, guint32 n_chunks)
{
  PvStore *store = check->reader.store;
  guint32 track = check->reader.track;

  for (guint32 i = 0; i < n_chunks && !g_cancellable_is_cancelled (check->cancellable); i++)
    {
      const PvChunk *chunk = &chunks[i];
      g_autoptr (PvChunkGroup) group = NULL;

      if (chunk->range.end_ns < check->range.start_ns
          || chunk->range.start_ns > check->range.end_ns)
        continue;
      check_block (store, chunk->outline, PV_BLOCK_OUTLINE, track, chunk);
      check_block (store, chunk->totals, PV_BLOCK_TOTALS, track, chunk);
      if (chunk->level > 0)
        group = pv_chunk_acquire_group (&check->reader, chunk, PV_FETCH_AND_KEEP);
      else if (!check_block (store, chunk->body, PV_BLOCK_EVENTS, track, chunk))
        pv_damage_add_loss (pv_store_get_damage (store), track, chunk);
      if (group != NULL)
        check_chunks (check, group->chunks, group->length);
    }
}

void
pv_snapshot_find_damage (PvSnapshot *self, PvRange range, GCancellable *cancellable)
{
  for (guint32 track = 0; track < self->tracks->len && pv_store_was_opened (self->store); track++)
    {
      Check check = { pv_snapshot_get_reader (self, track), range, cancellable };

      check_chunks (&check, check.reader.state->roots, check.reader.state->n_roots);
    }
}

GSource *
pv_snapshot_create_damage_source (PvSnapshot *self)
{
  return pv_damage_create_source (pv_store_get_damage (self->store));
}

PvSnapshot *
pv_snapshot_renew (PvSnapshot *self)
{
  return pv_snapshot_new (self->store, pv_snapshot_dup_catalog (self),
                          g_ptr_array_ref (self->tracks));
}
