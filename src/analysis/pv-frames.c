#include "analysis/pv-frames.h"

#include <glib/gi18n.h>

#include "analysis/pv-histogram.h"
#include "analysis/pv-units.h"
#include "model/pv-error.h"
#include "model/pv-walker.h"

typedef struct
{
  PvRange range;
  guint32 thread;
} Mark;

typedef struct
{
  gboolean *is_marker; /* per site */
  GArray *marks;
  guint32 thread;
} Search;

static int
compare_times (gconstpointer a, gconstpointer b)
{
  gint64 left = *(const gint64 *) a;
  gint64 right = *(const gint64 *) b;

  return (left > right) - (left < right);
}

/* Quickselect: puts the value of RANK, from 1, in its sorted place, with none larger before it and
 * none smaller after. Pivots are random so that no capture can make it slow. */
static gint64
select_rank (gint64 *values, guint32 count, guint64 rank)
{
  gint64 place = (gint64) rank - 1;

  for (gint64 low = 0, high = (gint64) count - 1; low < high;)
    {
      gint64 pivot = values[low + g_random_int () % (high - low + 1)];
      gint64 left = low;
      gint64 right = high;

      while (left <= right)
        if (values[left] < pivot)
          left++;
        else if (values[right] > pivot)
          right--;
        else
          {
            gint64 moved = values[left];

            values[left++] = values[right];
            values[right--] = moved;
          }
      if (right < place)
        low = left;
      if (place < left)
        high = right;
    }
  return values[place];
}

static gint64
get_duration (const PvSnapshot *snapshot, guint32 frame)
{
  PvRange range = pv_snapshot_get_frame (snapshot, frame);

  return range.end_ns - range.start_ns;
}

static gint64
get_mean (const gint64 *durations_ns, guint32 count)
{
  guint64 total_ns = 0;

  for (guint32 i = 0; i < count; i++)
    total_ns += durations_ns[i];
  return (gint64) ((total_ns + count / 2) / count);
}

/* Fills DURATIONS_NS, in no order. */
static PvFrameStats
measure (const PvSnapshot *snapshot, guint32 first, guint32 count, gint64 *durations_ns)
{
  PvFrameStats stats = { .count = count, .worst_frame = count > 0 ? first : 0 };
  guint32 n_slowest;

  if (count == 0)
    return stats;
  for (guint32 i = 0; i < count; i++)
    {
      durations_ns[i] = get_duration (snapshot, first + i);
      if (durations_ns[i] > stats.worst_ns)
        {
          stats.worst_ns = durations_ns[i];
          stats.worst_frame = first + i;
        }
    }
  stats.mean_ns = get_mean (durations_ns, count);
  stats.median_ns = select_rank (durations_ns, count, pv_nearest_rank (count, 50));
  stats.p95_ns = select_rank (durations_ns, count, pv_nearest_rank (count, 95));
  stats.p99_ns = select_rank (durations_ns, count, pv_nearest_rank (count, 99));

  n_slowest = MAX (count / 100, 1);
  select_rank (durations_ns, count, count - n_slowest + 1);
  stats.slowest_percent_ns = get_mean (durations_ns + count - n_slowest, n_slowest);
  return stats;
}

PvFrameStats
pv_frames_measure (const PvSnapshot *snapshot, const PvScope *scope)
{
  guint32 first = 0;
  guint32 count = pv_scope_find_frames (scope, snapshot, &first);
  g_autofree gint64 *durations_ns = g_new (gint64, count);

  return measure (snapshot, first, count, durations_ns);
}

double
pv_frame_stats_get_low_fps (const PvFrameStats *self)
{
  return self->slowest_percent_ns > 0 ? 1e9 / (double) self->slowest_percent_ns : 0;
}

PvFrameSummary *
pv_frames_summarize (const PvSnapshot *snapshot, const PvScope *scope, gint64 budget_ns,
                     guint32 max_slowest)
{
  guint32 first = 0;
  guint32 count = pv_scope_find_frames (scope, snapshot, &first);
  guint32 n_listed = MIN (count, max_slowest);
  gint64 origin_ns = pv_snapshot_get_range (snapshot).start_ns;
  g_autofree gint64 *durations_ns = g_new (gint64, count);
  PvFrameSummary *self = g_malloc0 (sizeof *self + n_listed * sizeof (PvSlowFrame));
  guint32 n_ties = 0;
  gint64 least_ns;

  self->budget_ns = budget_ns;
  self->stats = measure (snapshot, first, count, durations_ns);
  if (n_listed == 0)
    return self;

  least_ns = select_rank (durations_ns, count, count - n_listed + 1);
  for (guint32 i = count - n_listed; i < count; i++)
    n_ties += durations_ns[i] == least_ns;

  for (guint32 frame = first; frame < first + count; frame++)
    {
      gint64 duration_ns = get_duration (snapshot, frame);

      self->n_over_budget += duration_ns > budget_ns;
      if (duration_ns < least_ns || (duration_ns == least_ns && n_ties == 0))
        continue;
      n_ties -= duration_ns == least_ns;
      self->slowest[self->n_slowest++] =
          (PvSlowFrame){ frame, pv_snapshot_get_frame (snapshot, frame).start_ns - origin_ns,
                         duration_ns,
                         duration_ns > budget_ns ? duration_ns - budget_ns : PV_AMOUNT_UNKNOWN };
    }
  return self;
}

static void
note_mark (const PvSpan *span, gpointer data)
{
  Search *search = data;
  Mark mark = { { span->start_ns, span->end_ns }, search->thread };

  if (search->is_marker[span->key])
    g_array_append_val (search->marks, mark);
}

/* By start, longer first. */
static int
compare_marks (gconstpointer a, gconstpointer b)
{
  const Mark *left = a;
  const Mark *right = b;
  int order = compare_times (&left->range.start_ns, &right->range.start_ns);

  return order != 0 ? order : compare_times (&right->range.end_ns, &left->range.end_ns);
}

/* Sorted, and incomplete when cancelled. */
static GArray *
find_marks (PvSnapshot *snapshot, PvTrackKind kind, const char *marker, GCancellable *cancellable)
{
  static const PvSpanVisitor visitor = { .leave = note_mark };
  guint32 n_sites = pv_snapshot_get_n_sites (snapshot);
  g_autofree gboolean *is_marker = g_new (gboolean, n_sites);
  Search search = { is_marker, g_array_new (FALSE, FALSE, sizeof (Mark)), PV_NONE };

  for (guint32 site = 0; site < n_sites; site++)
    is_marker[site] = g_str_equal (pv_snapshot_get_site (snapshot, site)->name, marker);
  for (guint32 id = 0; id < pv_snapshot_get_n_tracks (snapshot); id++)
    {
      const PvTrack *track = pv_snapshot_get_track (snapshot, id);

      search.thread = track->owner;
      if (track->kind == kind
          && !pv_snapshot_walk (snapshot, id, PV_RANGE_ALL, &visitor, &search, cancellable))
        break;
    }
  g_array_sort (search.marks, compare_marks);
  return search.marks;
}

static guint32
find_busiest_thread (const PvSnapshot *snapshot, const GArray *marks)
{
  g_autofree guint32 *counts = g_new0 (guint32, pv_snapshot_get_n_threads (snapshot));
  guint32 busiest = PV_NONE;

  for (guint i = 0; i < marks->len; i++)
    {
      guint32 thread = g_array_index (marks, Mark, i).thread;

      if (thread == PV_NONE)
        continue;
      counts[thread]++;
      if (busiest == PV_NONE || counts[thread] > counts[busiest])
        busiest = thread;
    }
  return busiest;
}

static gboolean
threads_overlap (const GArray *zones)
{
  const Mark *latest = &g_array_index (zones, Mark, 0);

  for (guint i = 1; i < zones->len; i++)
    {
      const Mark *zone = &g_array_index (zones, Mark, i);

      if (zone->range.start_ns < latest->range.end_ns && zone->thread != latest->thread)
        return TRUE;
      if (zone->range.end_ns > latest->range.end_ns)
        latest = zone;
    }
  return FALSE;
}

static void
add_zone_bounds (GArray *bounds, const GArray *zones, guint32 busiest_thread)
{
  gboolean one_thread = threads_overlap (zones);
  gint64 end_ns = G_MININT64;

  for (guint i = 0; i < zones->len; i++)
    {
      const Mark *zone = &g_array_index (zones, Mark, i);
      gboolean is_nested = zone->range.start_ns < end_ns && zone->range.end_ns <= end_ns;

      if (is_nested || (one_thread && zone->thread != busiest_thread))
        continue;
      g_array_append_val (bounds, zone->range.start_ns);
      end_ns = zone->range.end_ns;
    }
  g_array_append_val (bounds, end_ns);
}

PvSnapshot *
pv_frames_from_marker (PvSnapshot *snapshot, const char *marker, GCancellable *cancellable,
                       GError **error)
{
  g_autoptr (GArray) bounds = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GArray) zones = find_marks (snapshot, PV_TRACK_ZONES, marker, cancellable);
  g_autoptr (GArray) instants = find_marks (snapshot, PV_TRACK_INSTANTS, marker, cancellable);
  guint32 thread = find_busiest_thread (snapshot, zones->len > 0 ? zones : instants);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  if (zones->len > 0)
    add_zone_bounds (bounds, zones, thread);
  else
    for (guint i = 0; i < instants->len; i++)
      g_array_append_val (bounds, g_array_index (instants, Mark, i).range.start_ns);

  if (bounds->len == 0)
    {
      g_autofree char *shown = pv_format_name (marker);

      g_set_error (error, PV_ERROR, PV_ERROR_NOT_FOUND,
                   _ ("No zone or instant is named “%s”, so it cannot mark frames"), shown);
      return NULL;
    }
  return pv_snapshot_new_with_frames (snapshot, (const gint64 *) bounds->data, bounds->len, thread,
                                      marker);
}
