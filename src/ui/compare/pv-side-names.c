#include "ui/compare/pv-side-names.h"

#include <glib/gi18n.h>

#include "analysis/pv-units.h"

char *
pv_side_dup_name (PvOrigin *origin, PvOrigin *other)
{
  const PvOriginStatus *status = pv_origin_get_status (origin);
  const PvOriginStatus *other_status = pv_origin_get_status (other);
  g_autofree char *place = g_path_get_basename (status->location);
  g_autofree char *other_place = g_path_get_basename (other_status->location);

  if (!g_str_equal (status->title, other_status->title) || *status->location == '\0'
      || g_str_equal (status->location, other_status->location))
    return g_strdup (status->title);

  return g_strdup_printf ("%s (%s)", status->title,
                          g_str_equal (place, other_place) ? status->location : place);
}

char *
pv_side_describe_extent (const PvSnapshot *snapshot, const PvRange *range)
{
  PvScope scope = { .range = range != NULL ? *range : PV_RANGE_ALL };
  PvRange times = range != NULL ? *range : pv_snapshot_get_range (snapshot);
  guint32 first;
  guint32 n_frames = pv_scope_find_frames (&scope, snapshot, &first);

  if (n_frames == 0 && times.end_ns == times.start_ns)
    return g_strdup (_ ("totals only"));
  if (n_frames == 0)
    return pv_format_duration (times.end_ns - times.start_ns);
  if (range == NULL)
    return g_strdup_printf (ngettext ("%u frame", "%u frames", n_frames), n_frames);
  if (n_frames == 1)
    return g_strdup_printf (_ ("frame %u"), first);
  return g_strdup_printf (_ ("frames %u–%u"), first, first + n_frames - 1);
}
