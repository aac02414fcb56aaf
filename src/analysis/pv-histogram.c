#include "analysis/pv-histogram.h"

#define OCTAVE (1U << PV_HISTOGRAM_OCTAVE_BITS)
/* The list is then 4 KiB, which as counts would cover eight octaves. */
#define MAX_LISTED 2048

void
pv_histogram_clear (PvHistogram *self)
{
  g_free (self->counts);
  g_free (self->list);
  *self = (PvHistogram){ 0 };
}

PvHistogram
pv_histogram_copy (const PvHistogram *self)
{
  PvHistogram copy = *self;

  copy.counts = g_memdup2 (self->counts, self->n_counts * sizeof *self->counts);
  copy.list = g_memdup2 (self->list, self->list_size * sizeof *self->list);
  return copy;
}

/* Makes the counts reach from LOWEST to HIGHEST, in whole octaves. */
static void
widen (PvHistogram *self, guint32 lowest, guint32 highest)
{
  guint32 first = lowest & ~(OCTAVE - 1);
  guint32 end = (highest | (OCTAVE - 1)) + 1;
  guint64 *counts;

  if (self->counts != NULL)
    {
      first = MIN (first, self->first);
      end = MAX (end, (guint32) self->first + self->n_counts);
    }
  counts = g_new0 (guint64, end - first);
  if (self->counts != NULL)
    memcpy (counts + (self->first - first), self->counts, self->n_counts * sizeof *counts);
  g_free (self->counts);
  self->counts = counts;
  self->first = first;
  self->n_counts = end - first;
}

static void
count_list (PvHistogram *self)
{
  guint32 lowest = G_MAXUINT16;
  guint32 highest = 0;

  if (self->n_listed == 0)
    return;
  for (guint32 i = 0; i < self->n_listed; i++)
    {
      lowest = MIN (lowest, self->list[i]);
      highest = MAX (highest, self->list[i]);
    }
  widen (self, lowest, highest);
  for (guint32 i = 0; i < self->n_listed; i++)
    self->counts[self->list[i] - self->first]++;
  g_clear_pointer (&self->list, g_free);
  self->n_listed = self->list_size = 0;
}

void
pv_histogram_grow (PvHistogram *self, guint32 bucket, guint32 weight)
{
  if (self->counts != NULL || weight > (guint32) (MAX_LISTED - self->n_listed))
    {
      count_list (self);
      widen (self, bucket, bucket);
      self->counts[bucket - self->first] += weight;
      return;
    }

  if (self->n_listed + weight > self->list_size)
    {
      self->list_size = MAX (8U, 1U << g_bit_storage (self->n_listed + weight - 1));
      self->list = g_renew (guint16, self->list, self->list_size);
    }
  for (guint32 i = 0; i < weight; i++)
    self->list[self->n_listed++] = bucket;
}

guint64
pv_nearest_rank (guint64 count, guint percent)
{
  return count / 100 * percent + (count % 100 * percent + 99) / 100;
}

static gint64
get_bucket_middle (guint32 bucket)
{
  guint32 shift = MAX (bucket >> PV_HISTOGRAM_OCTAVE_BITS, 1) - 1;
  guint64 lowest = (guint64) (bucket - shift * OCTAVE) << shift;

  return (gint64) (lowest + ((G_GUINT64_CONSTANT (1) << shift) >> 1));
}

void
pv_histogram_find_ranks (const PvHistogram *self, const guint64 *ranks, gint64 *values,
                         guint n_ranks)
{
  PvHistogram counted = { 0 };
  guint64 seen = 0;
  guint found = 0;

  if (self->counts == NULL)
    {
      counted = pv_histogram_copy (self);
      count_list (&counted);
      self = &counted;
    }
  for (guint32 i = 0; i < self->n_counts && found < n_ranks; i++)
    {
      seen += self->counts[i];
      while (found < n_ranks && ranks[found] <= seen)
        values[found++] = get_bucket_middle (self->first + i);
    }
  pv_histogram_clear (&counted);
}

static guint64
count_buckets_below (const PvHistogram *self, guint32 bucket)
{
  guint64 count = 0;

  for (guint32 i = 0; i < self->n_listed; i++)
    count += self->list[i] < bucket;
  for (guint32 i = 0; i < self->n_counts && self->first + i < bucket; i++)
    count += self->counts[i];
  return count;
}

guint64
pv_histogram_count_below (const PvHistogram *self, gint64 value)
{
  return count_buckets_below (self, pv_histogram_find_bucket (value));
}

double
pv_histogram_estimate_below (const PvHistogram *self, gint64 value)
{
  guint32 bucket = pv_histogram_find_bucket (value);
  guint64 width = G_GUINT64_CONSTANT (1) << (MAX (bucket >> PV_HISTOGRAM_OCTAVE_BITS, 1) - 1);
  guint64 below = count_buckets_below (self, bucket);
  guint64 inside = count_buckets_below (self, bucket + 1) - below;

  return (double) below + (double) inside * (double) ((guint64) value % width) / (double) width;
}
