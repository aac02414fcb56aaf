#include "formats/pv-span-list.h"

#include <stdlib.h>

/* Adding keeps the list sorted while that costs at most this many moves a span. Spans that come
 * in order of their end take as many as their mean depth. */
#define MOVES_PER_SPAN 32
#define N_BUCKETS 256
#define SHORT_RUN 48

void
pv_span_list_clear (PvSpanList *self)
{
  g_free (self->spans);
  *self = (PvSpanList){ 0 };
}

static inline gboolean
precedes (const PvListedSpan *a, const PvListedSpan *b)
{
  if (G_LIKELY (a->start_ns != b->start_ns))
    return a->start_ns < b->start_ns;
  return a->end_ns != b->end_ns ? a->end_ns > b->end_ns : a->rank < b->rank;
}

static int
compare (const void *a, const void *b)
{
  return precedes (a, b) ? -1 : precedes (b, a);
}

/* Puts SPAN among LENGTH sorted ones, and returns how many had to move. */
static inline gsize
insert (PvListedSpan *spans, gsize length, PvListedSpan span)
{
  gsize place = length;

  for (; place > 0 && precedes (&span, &spans[place - 1]); place--)
    spans[place] = spans[place - 1];
  spans[place] = span;
  return length - place;
}

void
pv_span_list_add (PvSpanList *self, const PvListedSpan *span)
{
  if (G_UNLIKELY (self->length == self->capacity))
    {
      self->capacity = MAX (2 * self->capacity, 4);
      self->spans = g_renew (PvListedSpan, self->spans, self->capacity);
    }

  if (self->is_shuffled)
    self->spans[self->length] = *span;
  else
    {
      self->n_moves += insert (self->spans, self->length, *span);
      self->is_shuffled = self->n_moves > (guint64) self->length * MOVES_PER_SPAN;
    }
  self->length++;
}

/* Groups the spans by (start - FIRST_NS) >> SHIFT, and gives each bucket's end. */
static void
distribute (PvListedSpan *spans, gsize length, gint64 first_ns, guint shift, gsize *ends)
{
  gsize next[N_BUCKETS];
  gsize total = 0;

  for (gsize i = 0; i < length; i++)
    ends[(spans[i].start_ns - first_ns) >> shift]++;
  for (guint bucket = 0; bucket < N_BUCKETS; bucket++)
    {
      next[bucket] = total;
      ends[bucket] = total += ends[bucket];
    }

  /* Each swap puts one span in its bucket. What it brings back waits for the next round, so that
   * one swap's memory access does not depend on the one before. */
  for (gsize n_placed = 0; n_placed < length;)
    for (guint bucket = 0; bucket < N_BUCKETS; bucket++)
      for (gsize i = next[bucket]; i < ends[bucket]; i++, n_placed++)
        {
          PvListedSpan span = spans[i];
          gsize place = next[(span.start_ns - first_ns) >> shift]++;

          spans[i] = spans[place];
          spans[place] = span;
        }
}

/* A radix sort from the top. Each level takes 8 bits off the range, so there are at most 8. */
static void
sort_spans (PvListedSpan *spans, gsize length)
{
  gint64 first_ns = G_MAXINT64;
  gint64 last_ns = G_MININT64;
  guint shift = 0;

  if (length <= SHORT_RUN)
    {
      for (gsize i = 1; i < length; i++)
        insert (spans, i, spans[i]);
      return;
    }

  for (gsize i = 0; i < length; i++)
    {
      first_ns = MIN (first_ns, spans[i].start_ns);
      last_ns = MAX (last_ns, spans[i].start_ns);
    }
  if (first_ns == last_ns)
    {
      qsort (spans, length, sizeof *spans, compare);
      return;
    }
  while ((last_ns - first_ns) >> shift >= N_BUCKETS)
    shift++;

  gsize ends[N_BUCKETS] = { 0 };

  distribute (spans, length, first_ns, shift, ends);
  for (gsize bucket = 0, start = 0; bucket < N_BUCKETS; start = ends[bucket++])
    sort_spans (spans + start, ends[bucket] - start);
}

void
pv_span_list_sort (PvSpanList *self)
{
  if (self->is_shuffled)
    sort_spans (self->spans, self->length);
  self->is_shuffled = FALSE;
  self->n_moves = 0;
}
