#include "analysis/pv-hitch-frames.h"

#include "analysis/pv-call-tree-paths.h"
#include "analysis/pv-frames.h"

#define MEDIAN_FACTOR 1.5
/* Four standard deviations of a normal distribution, in median absolute deviations. */
#define SPREAD_FACTOR (4 * 1.4826)
#define MAX_SPREAD_SAMPLE 4096
#define MAX_ORDINARY_SAMPLE 63
/* With fewer frames than this within the budget, they are not what is ordinary. */
#define MIN_SHARE_IN_BUDGET 0.05

static int
compare_times (gconstpointer a, gconstpointer b)
{
  gint64 left = *(const gint64 *) a;
  gint64 right = *(const gint64 *) b;

  return (left > right) - (left < right);
}

void
pv_sort_times (gint64 *times_ns, gsize count)
{
  if (count > 1)
    qsort (times_ns, count, sizeof *times_ns, compare_times);
}

static gint64
get_duration (const PvSnapshot *snapshot, guint32 frame)
{
  PvRange range = pv_snapshot_get_frame (snapshot, frame);

  return range.end_ns - range.start_ns;
}

/* One frame from each of MAX_COUNT equal stretches. A fixed stride could fall in step with work
 * that is periodic. */
static GArray *
take_sample (const GArray *frames, guint max_count)
{
  guint64 count = MIN (frames->len, max_count);
  GArray *sample = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint64 i = 0; i < count; i++)
    {
      guint64 first = i * frames->len / count;
      guint64 length = (i + 1) * frames->len / count - first;

      g_array_append_val (sample,
                          g_array_index (frames, guint32, first + pv_path_mix (i) % length));
    }
  return sample;
}

/* Whether GAP may have swallowed a frame mark. */
static gboolean
hides_frames (const PvSnapshot *snapshot, const PvGap *gap)
{
  return gap->kind != PV_GAP_LOST_SWITCHES
         && (gap->thread == PV_NONE || gap->thread == pv_snapshot_get_frame_thread (snapshot));
}

/* The COUNT frames from FIRST, less those that span a gap. */
static GArray *
find_whole_frames (const PvSnapshot *snapshot, guint32 first, guint32 count)
{
  GArray *frames = g_array_sized_new (FALSE, FALSE, sizeof (guint32), count);
  g_autofree gint32 *steps = g_new0 (gint32, (gsize) count + 1);
  gint64 start_ns = pv_snapshot_get_frame (snapshot, first).start_ns;
  gint64 end_ns = pv_snapshot_get_frame (snapshot, first + count - 1).end_ns;
  guint32 n_gaps;
  const PvGap *gaps = pv_snapshot_get_gaps (snapshot, &n_gaps);
  gint64 n_open = 0;

  for (guint32 i = 0; i < n_gaps; i++)
    {
      PvRange gap = gaps[i].range;
      gint64 from_ns = MAX (gap.start_ns, start_ns);
      gint64 last_ns = MIN (MAX (gap.end_ns, gap.start_ns + 1), end_ns) - 1;

      if (from_ns > last_ns || !hides_frames (snapshot, &gaps[i]))
        continue;
      steps[pv_snapshot_find_frame (snapshot, from_ns) - first]++;
      steps[pv_snapshot_find_frame (snapshot, last_ns) - first + 1]--;
    }
  for (guint32 frame = first; frame < first + count; frame++)
    {
      n_open += steps[frame - first];
      if (n_open == 0)
        g_array_append_val (frames, frame);
    }
  return frames;
}

static gint64
find_usual_limit (const PvSnapshot *snapshot, const GArray *frames, gint64 median_ns)
{
  g_autoptr (GArray) sample = take_sample (frames, MAX_SPREAD_SAMPLE);
  g_autofree gint64 *deviations_ns = g_new0 (gint64, sample->len + 1);
  gint64 deviation_ns;
  double limit_ns;

  for (guint i = 0; i < sample->len; i++)
    deviations_ns[i] =
        ABS (get_duration (snapshot, g_array_index (sample, guint32, i)) - median_ns);
  pv_sort_times (deviations_ns, sample->len);
  deviation_ns = deviations_ns[sample->len / 2];
  limit_ns = MAX (MEDIAN_FACTOR * (double) median_ns,
                  (double) median_ns + SPREAD_FACTOR * (double) deviation_ns);
  return limit_ns < (double) G_MAXINT64 ? (gint64) limit_ns : G_MAXINT64;
}

static GArray *
find_frames_within (const PvSnapshot *snapshot, const GArray *frames, gint64 limit_ns)
{
  GArray *within = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < frames->len; i++)
    if (get_duration (snapshot, g_array_index (frames, guint32, i)) <= limit_ns)
      g_array_append_val (within, g_array_index (frames, guint32, i));
  return within;
}

static GArray *
sample_ordinary (const PvSnapshot *snapshot, const GArray *frames, gint64 usual_limit_ns,
                 gint64 limit_ns)
{
  g_autoptr (GArray) usual = find_frames_within (snapshot, frames, usual_limit_ns);
  g_autoptr (GArray) in_budget = find_frames_within (snapshot, usual, limit_ns);

  if (usual->len == 0)
    return take_sample (frames, MAX_ORDINARY_SAMPLE);
  return take_sample (in_budget->len >= MIN_SHARE_IN_BUDGET * usual->len ? in_budget : usual,
                      MAX_ORDINARY_SAMPLE);
}

static int
compare_frames (gconstpointer a, gconstpointer b, gpointer snapshot)
{
  gint64 left = get_duration (snapshot, *(const guint32 *) a);
  gint64 right = get_duration (snapshot, *(const guint32 *) b);

  return compare_times (&left, &right);
}

static guint32
find_median_frame (const PvSnapshot *snapshot, GArray *frames)
{
  g_autoptr (GArray) sorted = g_array_copy (frames);

  g_array_sort_with_data (sorted, compare_frames, (gpointer) snapshot);
  return g_array_index (sorted, guint32, (sorted->len - 1) / 2);
}

void
pv_hitch_frames_init (PvHitchFrames *self, const PvSnapshot *snapshot, const PvScope *scope,
                      gint64 budget_ns)
{
  g_autoptr (GArray) whole = NULL;
  guint32 first = 0;
  gint64 usual_limit_ns;

  *self = (PvHitchFrames){ .n_frames = pv_scope_find_frames (scope, snapshot, &first),
                           .limit_ns = budget_ns,
                           .hitches = g_array_new (FALSE, FALSE, sizeof (PvHitch)),
                           .typical_frame = PV_NONE };
  if (self->n_frames == 0)
    return;

  whole = find_whole_frames (snapshot, first, self->n_frames);
  self->median_ns = pv_frames_measure (snapshot, scope).median_ns;
  usual_limit_ns = find_usual_limit (snapshot, whole, self->median_ns);
  self->limit_ns = budget_ns > 0 ? budget_ns : usual_limit_ns;
  self->sample = sample_ordinary (snapshot, whole, usual_limit_ns, self->limit_ns);
  self->typical_frame = whole->len > 0 ? find_median_frame (snapshot, self->sample) : first;
  self->typical_ns = get_duration (snapshot, self->typical_frame);

  for (guint i = 0; i < whole->len; i++)
    {
      PvHitch hitch = { .frame = g_array_index (whole, guint32, i) };

      hitch.duration_ns = get_duration (snapshot, hitch.frame);
      if (hitch.duration_ns > self->limit_ns)
        g_array_append_val (self->hitches, hitch);
    }
}

void
pv_hitch_frames_clear (PvHitchFrames *self)
{
  g_clear_pointer (&self->hitches, g_array_unref);
  g_clear_pointer (&self->sample, g_array_unref);
}
