#include "analysis/pv-absences.h"

#include "analysis/pv-schedule.h"
#include "model/pv-walker.h"

typedef struct
{
  PvRange range;
  gint64 before_ns; /* the sum of the earlier ones */
} Absence;

struct PvAbsences
{
  GArray *all;
  PvAbsenceFilter filter;
  gint64 total_ns;
};

static void
add (PvAbsences *self, gint64 start_ns, gint64 end_ns, PvRunEnd cause)
{
  Absence absence = { { start_ns, end_ns }, self->total_ns };

  if (start_ns >= end_ns || (self->filter != PV_ABSENCES_ALL && cause != PV_RUN_END_PREEMPTED))
    return;
  g_array_append_val (self->all, absence);
  self->total_ns += end_ns - start_ns;
}

static void
add_span (const PvSpan *span, gpointer self)
{
  if (pv_run_key_is_off (span->key))
    add (self, span->start_ns, span->end_ns, pv_run_key_get_end (span->key));
}

PvAbsences *
pv_absences_new (PvSnapshot *snapshot, guint32 schedule, guint32 zones, PvRange range,
                 PvAbsenceFilter filter, GCancellable *cancellable)
{
  static const PvSpanVisitor visitor = { .leave = add_span };
  g_autoptr (PvAbsences) self = g_new0 (PvAbsences, 1);
  PvRange last;
  PvRunEnd cause;

  self->all = g_array_new (FALSE, FALSE, sizeof (Absence));
  self->filter = filter;
  if (!pv_snapshot_walk (snapshot, schedule, range, &visitor, self, cancellable))
    return NULL;
  if (range.end_ns > pv_snapshot_get_track_size (snapshot, schedule).range.end_ns
      && pv_schedule_find_last_absence (snapshot, schedule, zones, &last, &cause))
    add (self, MAX (last.start_ns, range.start_ns), MIN (last.end_ns, range.end_ns), cause);
  return g_steal_pointer (&self);
}

void
pv_absences_free (PvAbsences *self)
{
  g_array_unref (self->all);
  g_free (self);
}

gboolean
pv_absences_get_extent (const PvAbsences *self, PvRange *extent)
{
  if (self->all->len == 0)
    return FALSE;
  extent->start_ns = g_array_index (self->all, Absence, 0).range.start_ns;
  extent->end_ns = g_array_index (self->all, Absence, self->all->len - 1).range.end_ns;
  return TRUE;
}

static gint64
measure_before (const PvAbsences *self, gint64 time_ns)
{
  const Absence *all = (const Absence *) self->all->data;
  guint low = 0;
  guint high = self->all->len;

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

gint64
pv_absences_measure (const PvAbsences *self, gint64 start_ns, gint64 end_ns)
{
  return measure_before (self, end_ns) - measure_before (self, start_ns);
}
