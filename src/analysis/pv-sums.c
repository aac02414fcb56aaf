#include "analysis/pv-sums.h"

#include <glib/gi18n.h>

#include "analysis/pv-units.h"
#include "model/pv-error.h"

gboolean
pv_sums_are_expected (const PvSnapshot *snapshot)
{
  static const char *const report_formats[] = { "swr", "blast", NULL };
  const char *format = pv_snapshot_get_property (snapshot, PV_PROPERTY_FORMAT);
  guint32 n_aggregates = 0;

  pv_snapshot_get_aggregates (snapshot, &n_aggregates);
  return n_aggregates > 0 || (format != NULL && g_strv_contains (report_formats, format));
}

gboolean
pv_sums_are_all (const PvSnapshot *snapshot)
{
  if (!pv_sums_are_expected (snapshot))
    return FALSE;
  for (guint32 track = 0; track < pv_snapshot_get_n_tracks (snapshot); track++)
    if (pv_snapshot_get_track_size (snapshot, track).n_spans > 0)
      return FALSE;
  return TRUE;
}

gboolean
pv_sums_require_times (const PvSnapshot *snapshot, const char *what, GError **error)
{
  if (!pv_sums_are_all (snapshot))
    return TRUE;

  g_set_error (error, PV_ERROR, PV_ERROR_NOT_FOUND,
               /* Translators: %s is an option or a command, such as "--frames". */
               _ ("“%s” needs timestamps, and this capture holds only sums. The commands “stats” "
                  "and “tree” show them, for the whole capture"),
               what);
  return FALSE;
}

gboolean
pv_sums_are_nested (const PvSnapshot *snapshot)
{
  return g_strcmp0 (pv_snapshot_get_property (snapshot, PV_PROPERTY_SELF_TIME), "unknown") != 0;
}

gboolean
pv_sums_is_in_scope (const PvSnapshot *snapshot, const PvScope *scope, const PvAggregate *aggregate)
{
  PvRange capture = pv_snapshot_get_range (snapshot);
  PvRange range = pv_scope_get_range (scope);

  return range.start_ns <= capture.start_ns && range.end_ns >= capture.end_ns
         && pv_scope_has_thread (scope, aggregate->thread);
}

gint64 *
pv_sums_dup_self (const PvSnapshot *snapshot)
{
  guint32 n_aggregates = 0;
  const PvAggregate *aggregates = pv_snapshot_get_aggregates (snapshot, &n_aggregates);
  gboolean nested = pv_sums_are_nested (snapshot);
  gint64 *self = g_new (gint64, n_aggregates);

  for (guint32 i = 0; i < n_aggregates; i++)
    {
      gint64 total = MAX (aggregates[i].total, 0);
      guint32 parent = aggregates[i].parent;

      self[i] = nested ? total : PV_AMOUNT_UNKNOWN;
      if (nested && parent < i)
        self[parent] = MAX (self[parent] - total, 0);
    }
  return self;
}
