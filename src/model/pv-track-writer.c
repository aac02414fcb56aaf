#include "model/pv-track-writer.h"

PvTrackWriter *
pv_track_writer_new (guint32 id, PvTrack track)
{
  PvTrackWriter *self = g_new0 (PvTrackWriter, 1);

  self->id = id;
  self->track = track;
  self->last_ns = -PV_MAX_TIME_NS;
  self->notes = g_byte_array_new ();
  self->roots = g_array_new (FALSE, FALSE, sizeof (PvChunk));
  return self;
}

static void
free_tail (PvTrackWriter *self)
{
  g_free (self->tail.carried);
  g_free (self->tail.time_ns);
  g_free (self->tail.code);
  g_byte_array_unref (self->notes);
}

void
pv_track_writer_free (gpointer data)
{
  PvTrackWriter *self = data;

  free_tail (self);
  g_clear_pointer (&self->published, pv_track_state_unref);
  g_array_unref (self->roots);
  g_free (self->open);
  g_free (self);
}

void
pv_track_writer_make_room (PvTrackWriter *self, gint64 time_ns)
{
  if (self->n_sealed_events + self->tail.n_events == 0)
    self->tail.range.start_ns = time_ns;
  if (self->tail.n_events == self->tail_capacity)
    {
      self->tail_capacity = MAX (4 * self->tail_capacity, 8);
      self->tail.time_ns = g_renew (gint64, self->tail.time_ns, self->tail_capacity);
      self->tail.code = g_renew (guint32, self->tail.code, self->tail_capacity);
    }
  if (self->depth == self->open_capacity)
    {
      self->open_capacity = MAX (2 * self->open_capacity, 4);
      self->open = g_renew (PvOpenSpan, self->open, self->open_capacity);
    }
}

guint32
pv_track_writer_add_note (PvTrackWriter *self, const PvNote *note)
{
  guint32 flags = note->unclosed ? PV_EVENT_UNCLOSED : 0;

  if (note->text_length == 0 && note->extra_calls == 0)
    return flags;
  pv_pack_unsigned (self->notes, MIN (note->extra_calls, G_MAXUINT32 - 1));
  pv_pack_text (self->notes, note->text, note->text_length);
  return flags | PV_EVENT_HAS_NOTE;
}

static PvChunk
describe_tail (PvTrackWriter *self)
{
  self->tail.range.end_ns = self->last_ns;
  self->tail.notes = self->notes->data;
  self->tail.notes_size = self->notes->len;
  return pv_chunk_describe (&self->tail, self->n_sealed_events, self->depth);
}

/* The buffers go too, so that the many threads that have ended cost nothing. */
static void
start_next_tail (PvTrackWriter *self)
{
  self->n_sealed_events += self->tail.n_events;
  free_tail (self);
  self->notes = g_byte_array_new ();
  self->tail_capacity = 0;
  self->tail = (PvEvents){
    .range.start_ns = self->last_ns,
    .n_carried = self->depth,
    .n_rows = self->depth,
    .carried = g_memdup2 (self->open, self->depth * sizeof (PvOpenSpan)),
  };
}

guint32
pv_track_writer_seal (PvTrackWriter *self, PvStore *store)
{
  PvChunkReader reader = {
    store, NULL, { PV_EVENT_END, FALSE }, self->id, self->track.kind == PV_TRACK_COUNTER
  };
  PvChunk chunk = describe_tail (self);

  pv_chunk_write_leaf (store, &chunk, &self->tail, reader.is_counter);
  g_array_append_val (self->roots, chunk);
  start_next_tail (self);
  g_clear_pointer (&self->published, pv_track_state_unref);

  while (self->roots->len >= PV_GROUP_SIZE)
    {
      guint32 first = self->roots->len - PV_GROUP_SIZE;
      PvChunk *children = &g_array_index (self->roots, PvChunk, first);

      if (children->level != chunk.level)
        break;
      *children = chunk = pv_chunk_write_group (&reader, children);
      g_array_set_size (self->roots, first + 1);
    }
  return self->roots->len - 1;
}

PvTrackState *
pv_track_writer_publish (PvTrackWriter *self)
{
  const PvEvents *published_tail = self->published != NULL ? self->published->tail : NULL;
  gboolean has_tail = self->tail.n_events > 0;

  if (self->tail.n_events != (published_tail != NULL ? published_tail->n_events : 0))
    g_clear_pointer (&self->published, pv_track_state_unref);

  if (self->published == NULL)
    {
      guint32 n_sealed = self->roots->len;

      if (has_tail)
        {
          PvChunk tail = describe_tail (self);

          g_array_append_val (self->roots, tail);
        }
      self->published =
          pv_track_state_new ((PvChunk *) (gpointer) self->roots->data, self->roots->len,
                              has_tail ? &self->tail : NULL, self->open, self->depth);
      g_array_set_size (self->roots, n_sealed);
    }
  return pv_track_state_ref (self->published);
}
