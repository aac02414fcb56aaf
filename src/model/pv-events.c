#include "model/pv-events.h"

#include <math.h>
#include <string.h>

/* The columns of the file. A chunk is a run of ends, a begin, a run of ends, and so on. */
typedef struct
{
  guint64 *ends_before; /* per begin */
  guint64 *key;
  guint64 *begin_step_ns; /* since the event before */
  guint64 *end_step_ns;
  guint64 *end_flags;
} Columns;

/* Each column has a spare entry, which the loops without branches write to. */
static Columns
allocate_columns (guint32 n_begins, guint32 n_ends)
{
  gsize begins = (gsize) n_begins + 1;
  gsize ends = (gsize) n_ends + 1;
  guint64 *all = g_new (guint64, 3 * begins + 2 * ends);

  return (Columns){ all, all + begins, all + 2 * begins, all + 3 * begins,
                    all + 3 * begins + ends };
}

static PvEvents *
allocate_like (const PvEvents *sizes)
{
  PvEvents *self = g_atomic_rc_box_alloc (sizeof *self + sizes->n_carried * sizeof (PvOpenSpan)
                                          + sizes->n_events * (sizeof (gint64) + sizeof (guint32))
                                          + sizes->notes_size);

  *self = *sizes;
  self->carried = (PvOpenSpan *) (self + 1);
  self->time_ns = (gint64 *) (self->carried + self->n_carried);
  self->code = (guint32 *) (self->time_ns + self->n_events);
  self->notes = (guint8 *) (self->code + self->n_events);
  if (sizes->notes_size > 0)
    memcpy (self->notes, sizes->notes, sizes->notes_size);
  return self;
}

PvEvents *
pv_events_dup (const PvEvents *self)
{
  PvEvents *copy = allocate_like (self);

  if (self->n_carried > 0)
    memcpy (copy->carried, self->carried, self->n_carried * sizeof (PvOpenSpan));
  memcpy (copy->time_ns, self->time_ns, self->n_events * sizeof (gint64));
  memcpy (copy->code, self->code, self->n_events * sizeof (guint32));
  return copy;
}

/* Whether an event begins or ends is unpredictable, so both columns are written and one advances.
 */
static void
split_into_columns (const PvEvents *self, const Columns *columns)
{
  gint64 previous_ns = self->range.start_ns;
  gsize begin = 0;
  gsize end = 0;
  guint64 run = 0;

  for (guint32 i = 0; i < self->n_events; i++)
    {
      guint32 code = self->code[i];
      gsize is_end = code >> 31;

      columns->begin_step_ns[begin] = columns->end_step_ns[end] = self->time_ns[i] - previous_ns;
      columns->key[begin] = columns->end_flags[end] = code & ~PV_EVENT_END;
      columns->ends_before[begin] = run;
      previous_ns = self->time_ns[i];
      run = (run + 1) * is_end;
      begin += 1 - is_end;
      end += is_end;
    }
}

void
pv_events_pack (const PvEvents *self, PvPacker *out)
{
  guint32 n_ends = 0;
  guint32 n_begins;
  Columns columns;

  for (guint32 i = 0; i < self->n_events; i++)
    n_ends += self->code[i] >> 31;
  n_begins = self->n_events - n_ends;
  columns = allocate_columns (n_begins, n_ends);
  split_into_columns (self, &columns);

  pv_pack_signed (out->bytes, self->range.start_ns);
  pv_pack_unsigned (out->bytes, self->n_carried);
  pv_pack_unsigned (out->bytes, n_begins);
  pv_pack_unsigned (out->bytes, n_ends);
  pv_pack_text (out->bytes, self->notes, self->notes_size);
  for (guint32 i = 0; i < self->n_carried; i++)
    {
      pv_pack_signed (out->bytes, self->carried[i].start_ns);
      pv_pack_unsigned (out->bytes, self->carried[i].key);
    }
  pv_pack_column (out, columns.ends_before, n_begins);
  pv_pack_column (out, columns.key, n_begins);
  pv_pack_column (out, columns.begin_step_ns, n_begins);
  pv_pack_column (out, columns.end_step_ns, n_ends);
  pv_pack_column (out, columns.end_flags, n_ends);
  g_free (columns.ends_before);
}

static gboolean
unpack_carried (PvEvents *self, PvUnpacker *in, PvKeyRule rule)
{
  gint64 earliest_ns = -PV_MAX_TIME_NS;

  for (guint32 i = 0; i < self->n_carried; i++)
    {
      PvOpenSpan *span = &self->carried[i];

      span->start_ns = pv_unpack_time (in);
      span->key = pv_unpack_at_most (in, G_MAXUINT32);
      if (span->start_ns < earliest_ns || !pv_key_rule_allows (rule, span->key))
        return FALSE;
      earliest_ns = span->start_ns;
    }
  return earliest_ns <= self->range.start_ns;
}

/* Marks the begins among the codes, and finds the depth. FALSE if the nesting is impossible. */
static gboolean
place_begins (PvEvents *self, const Columns *columns, guint32 n_begins, PvKeyRule rule)
{
  guint32 depth = self->n_carried;
  guint32 at = 0;

  self->n_rows = depth;
  memset (self->code, 0xFF, self->n_events * sizeof (guint32));
  for (guint32 i = 0; i < n_begins; i++)
    {
      guint64 n_ends = columns->ends_before[i];

      if (n_ends > depth || at + n_ends >= self->n_events
          || !pv_key_rule_allows (rule, columns->key[i]))
        return FALSE;
      at += n_ends;
      self->code[at++] = columns->key[i];
      depth += 1 - n_ends;
      self->n_rows = MAX (self->n_rows, depth);
    }
  return self->n_events - at <= depth && self->n_rows <= PV_MAX_DEPTH;
}

static gboolean
join_columns (PvEvents *self, const Columns *columns)
{
  guint64 room_ns = PV_MAX_TIME_NS - self->range.start_ns;
  guint64 elapsed_ns = 0;
  guint64 all_bits = 0;
  gsize begin = 0;
  gsize end = 0;

  for (guint32 i = 0; i < self->n_events; i++)
    {
      guint32 code = self->code[i];
      gsize is_end = code >> 31;
      guint64 end_mask = -(guint64) is_end;
      guint64 step_ns =
          (columns->end_step_ns[end] & end_mask) | (columns->begin_step_ns[begin] & ~end_mask);

      elapsed_ns += step_ns;
      all_bits |= step_ns | elapsed_ns;
      self->time_ns[i] = (gint64) ((guint64) self->range.start_ns + elapsed_ns);
      self->code[i] = code & (~end_mask | PV_EVENT_END | (columns->end_flags[end] & 3));
      begin += 1 - is_end;
      end += is_end;
    }
  self->range.end_ns = (gint64) ((guint64) self->range.start_ns + elapsed_ns);
  /* A sum cannot wrap without its top bit being set on the way. */
  return all_bits <= G_MAXINT64 && elapsed_ns <= room_ns;
}

static gboolean
unpack_columns (PvEvents *self, PvUnpacker *in, guint32 n_begins, PvKeyRule rule)
{
  guint32 n_ends = self->n_events - n_begins;
  Columns columns = allocate_columns (n_begins, n_ends);
  gboolean valid;

  pv_unpack_column (in, columns.ends_before, n_begins);
  pv_unpack_column (in, columns.key, n_begins);
  pv_unpack_column (in, columns.begin_step_ns, n_begins);
  pv_unpack_column (in, columns.end_step_ns, n_ends);
  pv_unpack_column (in, columns.end_flags, n_ends);
  columns.begin_step_ns[n_begins] = columns.end_step_ns[n_ends] = columns.end_flags[n_ends] = 0;
  valid =
      !in->failed && place_begins (self, &columns, n_begins, rule) && join_columns (self, &columns);
  g_free (columns.ends_before);
  return valid;
}

PvEvents *
pv_events_unpack (PvUnpacker *in, PvKeyRule rule)
{
  PvEvents sizes = { .range.start_ns = pv_unpack_time (in) };
  guint32 n_begins;
  PvUnpacker notes;
  PvEvents *self;

  sizes.n_carried = pv_unpack_at_most (in, PV_MAX_DEPTH);
  n_begins = pv_unpack_at_most (in, PV_MAX_CHUNK_EVENTS);
  sizes.n_events = n_begins + pv_unpack_at_most (in, PV_MAX_CHUNK_EVENTS);
  notes = pv_unpack_text (in);
  sizes.notes = (guint8 *) notes.at;
  sizes.notes_size = notes.end - notes.at;

  self = allocate_like (&sizes);
  if (!unpack_carried (self, in, rule) || !unpack_columns (self, in, n_begins, rule))
    g_clear_pointer (&self, g_atomic_rc_box_release);
  return self;
}

guint32
pv_events_list_open (const PvEvents *self, PvOpenSpan *stack)
{
  guint32 depth;

  for (depth = 0; depth < self->n_carried; depth++)
    stack[depth] = self->carried[depth];
  for (guint32 i = 0; i < self->n_events; i++)
    {
      if (self->code[i] & PV_EVENT_END)
        depth--;
      else
        stack[depth++] = (PvOpenSpan){ self->time_ns[i], self->code[i] };
    }
  return depth;
}

PvSample
pv_sample_from_note (const PvNote *note)
{
  PvSample sample = { 0 };

  if (note->text_length == sizeof sample)
    memcpy (&sample, note->text, sizeof sample);
  sample.bits = GINT64_FROM_LE (sample.bits);
  return isfinite (sample.value) ? sample : (PvSample){ 0 };
}
