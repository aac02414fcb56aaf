#include "model/pv-rows-private.h"

#include <string.h>

PvRows *
pv_rows_new (guint32 n_rows, guint32 n_entries, guint32 max_wide)
{
  PvRows *self =
      g_atomic_rc_box_alloc (sizeof *self + ((gsize) n_entries + max_wide) * sizeof (gint64)
                             + (2 * (gsize) n_entries + n_rows + 1) * sizeof (guint32));

  *self = (PvRows){ .n_rows = n_rows, .start_ns = (gint64 *) (self + 1) };
  self->wide = self->start_ns + n_entries;
  self->duration = (guint32 *) (self->wide + max_wide);
  self->key = self->duration + n_entries;
  self->first = self->key + n_entries;
  self->first[0] = 0;
  return self;
}

/* COUNTS has a spare entry before row 0, so that the loop needs no branch. */
static guint32
count_ends_per_row (const PvEvents *events, guint32 *counts)
{
  guint32 depth = events->n_carried;
  guint32 n_ends = 0;

  for (guint32 i = 0; i < events->n_events; i++)
    {
      guint32 is_end = events->code[i] >> 31;

      counts[depth] += is_end;
      n_ends += is_end;
      depth += 1 - 2 * is_end;
    }
  return n_ends;
}

/* The spans of a row do not overlap, so only so many long ones fit in the chunk's time. */
static guint32
bound_wide_durations (const PvEvents *events, guint32 n_entries)
{
  gint64 per_row = (events->range.end_ns - events->range.start_ns) / PV_ROWS_WIDE + 1;

  return MIN (per_row * events->n_rows, n_entries);
}

PvRows *
pv_rows_new_from_events (const PvEvents *events, gboolean is_counter)
{
  g_autofree guint32 *next = g_new0 (guint32, events->n_rows + 1);
  g_autofree PvOpenSpan *stack = g_new0 (PvOpenSpan, events->n_rows + 1);
  guint32 n_entries = count_ends_per_row (events, next);
  PvRows *self = pv_rows_new (events->n_rows, n_entries,
                              is_counter ? n_entries : bound_wide_durations (events, n_entries));
  PvUnpacker notes = pv_events_get_notes (events);
  guint32 depth;

  for (guint32 row = 0; row < events->n_rows; row++)
    next[row + 1] += next[row];
  memcpy (self->first, next, (events->n_rows + 1) * sizeof (guint32));
  for (depth = 0; depth < events->n_carried; depth++)
    stack[depth] = events->carried[depth];

  for (guint32 i = 0; i < events->n_events; i++)
    {
      guint32 code = events->code[i];
      const PvOpenSpan *span;
      gint64 amount;

      if (!(code & PV_EVENT_END))
        {
          stack[depth++] = (PvOpenSpan){ events->time_ns[i], code };
          continue;
        }
      span = &stack[--depth];
      amount = events->time_ns[i] - span->start_ns;
      if (is_counter)
        {
          PvNote note = pv_events_take_note (&notes, code);

          amount = pv_sample_from_note (&note).bits;
        }
      pv_rows_set (self, next[depth]++, span->start_ns, amount,
                   span->key | (code & PV_EVENT_UNCLOSED ? PV_ROWS_UNCLOSED : 0));
    }
  return self;
}

PvRows *
pv_rows_new_from_open (const PvOpenSpan *open, guint32 n_open, gint64 end_ns)
{
  PvRows *self = pv_rows_new (n_open, n_open, n_open);

  for (guint32 row = 0; row < n_open; row++)
    {
      pv_rows_set (self, row, open[row].start_ns, MAX (end_ns - open[row].start_ns, 0),
                   open[row].key | PV_ROWS_UNCLOSED);
      self->first[row + 1] = row + 1;
    }
  return self;
}

double
pv_rows_get_value (const PvRows *self, guint32 entry)
{
  return (PvSample){ .bits = pv_rows_get_amount (self, entry) }.value;
}

guint32
pv_rows_seek (const PvRows *self, guint32 row, gint64 time_ns)
{
  guint32 low = self->first[row];
  guint32 high = self->first[row + 1];

  while (high - low > 1)
    {
      guint32 middle = low + (high - low) / 2;

      if (self->start_ns[middle] < time_ns)
        low = middle;
      else
        high = middle;
    }
  return low;
}
