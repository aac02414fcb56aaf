#include "model/pv-builder-private.h"

#include <math.h>

#include "model/pv-error.h"
#include "model/pv-journal.h"
#include "model/pv-snapshot-private.h"

#define DEFAULT_CHUNK_SPANS 16384
#define MAX_CHUNK_NOTE_BYTES (1 << 20)

static PvBuilder *
new_for_store (PvStore *store)
{
  PvBuilder *self = g_new0 (PvBuilder, 1);

  self->store = store;
  pv_catalog_init (&self->catalog);
  self->writers = g_ptr_array_new_with_free_func (pv_track_writer_free);
  self->ids = pv_builder_new_id_table ();
  self->covered = (PvRange){ PV_MAX_TIME_NS, -PV_MAX_TIME_NS };
  self->frame_zone_track = PV_NONE;
  self->pending_runs = g_array_new (FALSE, FALSE, sizeof (PvRun));
  pv_builder_set_chunk_size (self, DEFAULT_CHUNK_SPANS);
  return self;
}

PvBuilder *
pv_builder_new (void)
{
  return new_for_store (pv_store_new_spool ());
}

PvBuilder *
pv_builder_new_for_path (const char *path, GError **error)
{
  PvStore *store = pv_store_new_for_path (path, error);

  return store != NULL ? new_for_store (store) : NULL;
}

void
pv_builder_free (PvBuilder *self)
{
  g_array_unref (self->pending_runs);
  g_clear_error (&self->error);
  g_hash_table_unref (self->ids);
  g_ptr_array_unref (self->writers);
  pv_catalog_clear (&self->catalog);
  pv_store_unref (self->store);
  g_free (self);
}

void
pv_builder_set_chunk_size (PvBuilder *self, guint32 n_spans)
{
  self->chunk_events = 2 * CLAMP (n_spans, 1, PV_MAX_CHUNK_EVENTS / 4);
}

void
pv_builder_refuse (PvBuilder *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  if (self->error == NULL)
    self->error = g_error_new_valist (PV_ERROR, PV_ERROR_LIMIT, format, arguments);
  va_end (arguments);
}

gboolean
pv_builder_check (const PvBuilder *self, GError **error)
{
  if (self->error == NULL)
    return pv_store_check (self->store, error);
  g_propagate_error (error, g_error_copy (self->error));
  return FALSE;
}

void
pv_builder_cover_time (PvBuilder *self, gint64 time_ns)
{
  self->covered.start_ns = MIN (self->covered.start_ns, pv_clamp_time (time_ns));
  self->covered.end_ns = MAX (self->covered.end_ns, pv_clamp_time (time_ns));
}

static void
cover_tail (PvBuilder *self, const PvTrackWriter *writer)
{
  if (writer->tail.n_events > 0)
    {
      pv_builder_cover_time (self, writer->tail.range.start_ns);
      pv_builder_cover_time (self, writer->last_ns);
    }
}

static void
update_extent (PvBuilder *self)
{
  PvExtent *extent = pv_table_edit (&self->catalog.tables[PV_TABLE_EXTENT], 0);

  if (self->covered.start_ns <= self->covered.end_ns)
    extent->range = self->covered;
}

static void
seal (PvBuilder *self, PvTrackWriter *writer)
{
  PvRootChange change = { .track = writer->id, .roots = writer->roots };

  cover_tail (self, writer);
  update_extent (self);
  change.first = pv_track_writer_seal (writer, self->store);
  pv_journal_append (self->store, &self->catalog, &change, 1);
}

static inline gint64
keep_in_order (PvBuilder *self, const PvTrackWriter *writer, gint64 time_ns)
{
  if (G_LIKELY (time_ns >= writer->last_ns))
    return MIN (time_ns, PV_MAX_TIME_NS);
  pv_builder_count_irregular (self, PV_IRREGULAR_TIME_REVERSED, 1);
  return writer->last_ns;
}

void
pv_builder_begin (PvBuilder *self, guint32 track, gint64 time_ns, guint32 site)
{
  PvTrackWriter *writer;

  if (G_UNLIKELY (self->error != NULL))
    return;
  writer = self->writers->pdata[track];
  if (G_UNLIKELY (writer->depth == PV_MAX_DEPTH))
    {
      writer->n_skipped++;
      pv_builder_count_irregular (self, PV_IRREGULAR_TOO_DEEP, 1);
      return;
    }
  pv_track_writer_begin (writer, keep_in_order (self, writer, time_ns), site);
}

static guint32
add_note (PvBuilder *self, PvTrackWriter *writer, PvNote note)
{
  if (note.text_length > PV_MAX_NOTE_BYTES)
    {
      note.text_length = 0;
      pv_builder_count_irregular (self, PV_IRREGULAR_NOTE_TOO_LONG, 1);
    }
  if (note.unclosed && writer->track.kind == PV_TRACK_ZONES)
    pv_builder_count_irregular (self, PV_IRREGULAR_UNCLOSED, 1);
  return pv_track_writer_add_note (writer, &note);
}

void
pv_builder_end (PvBuilder *self, guint32 track, gint64 time_ns, const PvNote *note)
{
  PvTrackWriter *writer;

  if (G_UNLIKELY (self->error != NULL))
    return;
  writer = self->writers->pdata[track];
  if (G_UNLIKELY (writer->n_skipped > 0))
    {
      writer->n_skipped--;
      return;
    }
  if (G_UNLIKELY (writer->depth == 0))
    {
      pv_builder_count_irregular (self, PV_IRREGULAR_STRAY_END, 1);
      return;
    }

  pv_track_writer_end (writer, keep_in_order (self, writer, time_ns),
                       note != NULL ? add_note (self, writer, *note) : 0);
  if (!self->has_frame_marks && writer->depth == 0)
    pv_builder_consider_frame (self, writer, &writer->open[0]);
  /* Only ends seal: the depth limit bounds the begins that can come between two of them. */
  if (G_UNLIKELY (writer->tail.n_events >= self->chunk_events
                  || writer->notes->len >= MAX_CHUNK_NOTE_BYTES))
    seal (self, writer);
}

guint32
pv_builder_get_depth (const PvBuilder *self, guint32 track)
{
  const PvTrackWriter *writer = self->writers->pdata[track];

  return MIN (writer->depth + writer->n_skipped, G_MAXUINT32);
}

void
pv_builder_add_sample (PvBuilder *self, guint32 track, gint64 time_ns, double value)
{
  const PvTrackWriter *writer = self->writers->pdata[track];
  gint64 bits = GINT64_TO_LE ((PvSample){ .value = value }.bits);

  if (!isfinite (value))
    {
      pv_builder_count_irregular (self, PV_IRREGULAR_MALFORMED, 1);
      return;
    }
  pv_builder_begin (self, track, time_ns, writer->track.index);
  pv_builder_end (self, track, writer->last_ns,
                  &(PvNote){ .text = (const char *) &bits, .text_length = sizeof bits });
}

PvSnapshot *
pv_builder_publish (PvBuilder *self)
{
  GPtrArray *tracks = g_ptr_array_new_full (self->writers->len, pv_track_state_unref);

  for (guint32 track = 0; track < self->writers->len; track++)
    {
      cover_tail (self, self->writers->pdata[track]);
      g_ptr_array_add (tracks, pv_track_writer_publish (self->writers->pdata[track]));
    }
  update_extent (self);
  return pv_snapshot_new (self->store, pv_catalog_share (&self->catalog), tracks);
}

static void
seal_all (PvBuilder *self)
{
  for (guint32 track = 0; track < self->writers->len; track++)
    {
      PvTrackWriter *writer = self->writers->pdata[track];

      if (writer->tail.n_events > 0)
        seal (self, writer);
    }
  update_extent (self);
  pv_journal_append (self->store, &self->catalog, NULL, 0);
}

void
pv_builder_flush (PvBuilder *self)
{
  seal_all (self);
  pv_store_put_in_place (self->store);
}

PvSnapshot *
pv_builder_finish (PvBuilder *self)
{
  g_autoptr (GPtrArray) roots = g_ptr_array_new ();

  pv_builder_settle_runs (self, G_MAXINT64);
  seal_all (self);
  for (guint32 track = 0; track < self->writers->len; track++)
    g_ptr_array_add (roots, ((PvTrackWriter *) self->writers->pdata[track])->roots);
  pv_journal_close (self->store, &self->catalog, roots);
  pv_store_put_in_place (self->store);
  return pv_builder_publish (self);
}
