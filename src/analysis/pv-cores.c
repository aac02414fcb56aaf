#include "analysis/pv-cores.h"

#include "model/pv-totals.h"
#include "model/pv-walker.h"

/* A stretch off the CPU, with the sum of those before it. */
typedef struct
{
  PvRange range;
  gint64 before_ns;
} Absence;

typedef struct
{
  const PvSnapshot *snapshot;
  GArray *absences; /* of the thread that is being walked */
  GHashTable *sums;
} OffCpu;

static int
compare_cores (gconstpointer a, gconstpointer b)
{
  return (int) ((const PvCoreTotal *) a)->core - (int) ((const PvCoreTotal *) b)->core;
}

static PvCoreTotal
sum_runs (guint32 core, const GArray *totals, const PvScope *scope)
{
  PvCoreTotal sum = { .core = core };

  for (guint i = 0; i < totals->len; i++)
    {
      const PvTotal *total = &g_array_index (totals, PvTotal, i);

      if (pv_scope_has_thread (scope, pv_run_key_get_id (total->key)))
        {
          sum.intervals += total->count;
          sum.busy_ns = pv_add_saturated (sum.busy_ns, total->total_ns);
        }
    }
  return sum;
}

GArray *
pv_cores_sum (PvSnapshot *snapshot, const PvScope *scope, GCancellable *cancellable)
{
  g_autoptr (GArray) cores = g_array_new (FALSE, FALSE, sizeof (PvCoreTotal));

  for (guint32 id = 0; id < pv_snapshot_get_n_tracks (snapshot); id++)
    {
      const PvTrack *track = pv_snapshot_get_track (snapshot, id);
      g_autoptr (GArray) totals = NULL;
      PvCoreTotal sum;

      if (track->kind != PV_TRACK_CORE)
        continue;
      totals = pv_snapshot_sum (snapshot, id, pv_scope_get_range (scope), cancellable);
      if (totals == NULL)
        return NULL;
      sum = sum_runs (track->owner, totals, scope);
      if (sum.intervals > 0)
        g_array_append_val (cores, sum);
    }
  g_array_sort (cores, compare_cores);
  return g_steal_pointer (&cores);
}

static gint64
measure_absence_before (const GArray *absences, gint64 time_ns)
{
  const Absence *all = (const Absence *) absences->data;
  guint low = 0;
  guint high = absences->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (all[middle].range.start_ns < time_ns)
        low = middle + 1;
      else
        high = middle;
    }
  if (low == 0)
    return 0;
  return all[low - 1].before_ns
         + (MIN (time_ns, all[low - 1].range.end_ns) - all[low - 1].range.start_ns);
}

static void
note_absence (const PvSpan *span, gpointer data)
{
  GArray *absences = data;
  Absence absence = { { span->start_ns, span->end_ns }, 0 };

  if (!pv_run_key_is_off (span->key))
    return;
  if (absences->len > 0)
    {
      const Absence *last = &g_array_index (absences, Absence, absences->len - 1);

      absence.before_ns = last->before_ns + (last->range.end_ns - last->range.start_ns);
    }
  g_array_append_val (absences, absence);
}

static void
charge_zone (const PvSpan *span, gpointer data)
{
  OffCpu *off_cpu = data;
  const char *name = pv_snapshot_get_site (off_cpu->snapshot, span->key)->name;
  gint64 *sum_ns = g_hash_table_lookup (off_cpu->sums, name);

  if (sum_ns == NULL)
    {
      sum_ns = g_new0 (gint64, 1);
      g_hash_table_insert (off_cpu->sums, (gpointer) name, sum_ns);
    }
  *sum_ns =
      pv_add_saturated (*sum_ns, measure_absence_before (off_cpu->absences, span->end_ns)
                                     - measure_absence_before (off_cpu->absences, span->start_ns));
}

static gboolean
charge_track (PvSnapshot *snapshot, guint32 zones, guint32 schedule, PvRange range,
              GHashTable *sums, GCancellable *cancellable)
{
  static const PvSpanVisitor absence_visitor = { .leave = note_absence };
  static const PvSpanVisitor zone_visitor = { .leave = charge_zone };
  g_autoptr (GArray) absences = g_array_new (FALSE, FALSE, sizeof (Absence));
  OffCpu off_cpu = { snapshot, absences, sums };

  return pv_snapshot_walk (snapshot, schedule, range, &absence_visitor, absences, cancellable)
         && pv_snapshot_walk (snapshot, zones, range, &zone_visitor, &off_cpu, cancellable);
}

/* Per thread, 1 + its schedule track, or 0. */
static guint32 *
index_schedules (const PvSnapshot *snapshot)
{
  guint32 *schedules = g_new0 (guint32, pv_snapshot_get_n_threads (snapshot));

  for (guint32 id = 0; id < pv_snapshot_get_n_tracks (snapshot); id++)
    if (pv_snapshot_get_track (snapshot, id)->kind == PV_TRACK_SCHEDULE)
      schedules[pv_snapshot_get_track (snapshot, id)->owner] = id + 1;
  return schedules;
}

GHashTable *
pv_cores_sum_off_cpu (PvSnapshot *snapshot, const PvScope *scope, GCancellable *cancellable)
{
  g_autoptr (GHashTable) sums = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autofree guint32 *schedules = index_schedules (snapshot);

  if (g_strcmp0 (pv_snapshot_get_property (snapshot, PV_PROPERTY_RUN_METHOD), "exact") != 0)
    return g_steal_pointer (&sums);

  for (guint32 id = 0; id < pv_snapshot_get_n_tracks (snapshot); id++)
    {
      const PvTrack *track = pv_snapshot_get_track (snapshot, id);

      if (pv_scope_has_zones (scope, track) && schedules[track->owner] != 0
          && !charge_track (snapshot, id, schedules[track->owner] - 1, pv_scope_get_range (scope),
                            sums, cancellable))
        return NULL;
    }
  return g_steal_pointer (&sums);
}
