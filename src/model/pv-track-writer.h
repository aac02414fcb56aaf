/* The growing end of one track: its open spans, its unsealed events and its roots. */
#pragma once

#include "model/pv-chunk-writer.h"

typedef struct
{
  PvEvents tail; /* borrows its notes from `notes` while it is sealed or published */
  guint32 tail_capacity;
  GByteArray *notes;
  guint64 n_sealed_events;
  gint64 last_ns;

  PvOpenSpan *open;
  guint32 depth;
  guint32 open_capacity;
  guint64 n_skipped; /* open spans past the depth limit */

  GArray *roots;
  PvTrackState *published;
  guint32 id;
  PvTrack track;
  guint32 last_run_key; /* of a schedule */
} PvTrackWriter;

PvTrackWriter *pv_track_writer_new (guint32 id, PvTrack track);
void pv_track_writer_free (gpointer data);

void pv_track_writer_make_room (PvTrackWriter *self, gint64 time_ns);

/* The caller keeps times ascending and the depth in bounds. */
static inline void
pv_track_writer_add_event (PvTrackWriter *self, gint64 time_ns, guint32 code)
{
  if (G_UNLIKELY (self->tail.n_events == self->tail_capacity || self->depth == self->open_capacity))
    pv_track_writer_make_room (self, time_ns);
  self->tail.time_ns[self->tail.n_events] = self->last_ns = time_ns;
  self->tail.code[self->tail.n_events++] = code;
}

static inline void
pv_track_writer_begin (PvTrackWriter *self, gint64 time_ns, guint32 key)
{
  pv_track_writer_add_event (self, time_ns, key);
  self->open[self->depth++] = (PvOpenSpan){ time_ns, key };
  self->tail.n_rows = MAX (self->tail.n_rows, self->depth);
}

static inline void
pv_track_writer_end (PvTrackWriter *self, gint64 time_ns, guint32 flags)
{
  pv_track_writer_add_event (self, time_ns, PV_EVENT_END | flags);
  self->depth--;
}

/* Keeps NOTE for the next end, and returns that end's flags. */
guint32 pv_track_writer_add_note (PvTrackWriter *self, const PvNote *note);

/* Writes the unsealed events, of which there are some. Returns the first root that changed. */
guint32 pv_track_writer_seal (PvTrackWriter *self, PvStore *store);
PvTrackState *pv_track_writer_publish (PvTrackWriter *self);
