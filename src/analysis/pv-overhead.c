#include "analysis/pv-overhead.h"

#include <glib/gi18n.h>

#include "analysis/pv-units.h"

static gint64
get_number (const PvSnapshot *snapshot, const char *key)
{
  const char *text = pv_snapshot_get_property (snapshot, key);
  gint64 number = 0;

  if (text != NULL && g_ascii_string_to_signed (text, 10, 0, G_MAXINT64, &number, NULL))
    return number;
  return 0;
}

static gint64
round_time (double time_ns)
{
  return (gint64) MIN (time_ns + 0.5, (double) PV_MAX_TIME_NS / 2);
}

gboolean
pv_overhead_measure (const PvSnapshot *snapshot, PvOverhead *overhead)
{
  guint32 n_frames = pv_snapshot_get_n_frames (snapshot);
  PvRange range = pv_snapshot_get_range (snapshot);
  double cpu_ns = (double) get_number (snapshot, PV_PROPERTY_PROFILER_CPU_NS);
  gint64 duration_ns = range.end_ns - range.start_ns;
  gint64 cpu_period_ns = pv_snapshot_get_property (snapshot, PV_PROPERTY_PROFILER_PERIOD_NS) != NULL
                             ? get_number (snapshot, PV_PROPERTY_PROFILER_PERIOD_NS)
                             : duration_ns;
  double frame_ns;

  *overhead = (PvOverhead){ .zone_cost_ps = get_number (snapshot, PV_PROPERTY_ZONE_COST_PS) };
  if (overhead->zone_cost_ps == 0 || n_frames == 0 || duration_ns == 0)
    return overhead->zone_cost_ps > 0;

  /* Zones and CPU time also fall outside the frames, so both are taken as rates. */
  frame_ns = (double) (pv_snapshot_get_frame (snapshot, n_frames - 1).end_ns
                       - pv_snapshot_get_frame (snapshot, 0).start_ns)
             / n_frames;
  overhead->zones_per_frame =
      (double) pv_snapshot_count_zones (snapshot) * frame_ns / (double) duration_ns;
  overhead->zones_per_frame_ns =
      round_time (overhead->zones_per_frame * (double) overhead->zone_cost_ps / 1000);
  if (cpu_period_ns > 0)
    overhead->thread_per_frame_ns = round_time (cpu_ns * frame_ns / (double) cpu_period_ns);
  overhead->per_frame_ns = overhead->zones_per_frame_ns + overhead->thread_per_frame_ns;
  overhead->frame_share = frame_ns > 0 ? (double) overhead->per_frame_ns / frame_ns : 0;
  return TRUE;
}

char *
pv_overhead_describe (const PvOverhead *overhead)
{
  g_autofree char *zone = pv_format_duration (round_time ((double) overhead->zone_cost_ps / 1000));
  g_autofree char *total = pv_format_duration (overhead->per_frame_ns);
  g_autofree char *zones = pv_format_duration (overhead->zones_per_frame_ns);
  g_autofree char *thread = pv_format_duration (overhead->thread_per_frame_ns);

  if (overhead->per_frame_ns == 0)
    return g_strdup_printf (_ ("Profiling costs %s per zone"), zone);
  if (overhead->thread_per_frame_ns == 0)
    return g_strdup_printf (_ ("Zones cost %s per frame (%.1f%%), at %s each"), total,
                            100 * overhead->frame_share, zone);
  return g_strdup_printf (_ ("Profiling costs %s per frame (%.1f%%): %s in zones at %s each, and "
                             "%s on the profiler’s thread"),
                          total, 100 * overhead->frame_share, zones, zone, thread);
}
