#include <glib/gi18n.h>
#include <string.h>

#include "timeline/pv-lane-class.h"

/* A zone has room for little, and paths differ most at their end. The tip has all of it. */
static const char *
shorten_detail (const char *detail)
{
  const char *slash = strrchr (detail, '/');

  if (slash == NULL || slash[1] == '\0' || strpbrk (detail, " <(?=") != NULL)
    return detail;
  return slash + 1;
}

static PvColor
get_color (const PvPainting *painting, guint32 site)
{
  PvColor *color = &g_array_index (painting->painter->site_colors, PvColor, site);

  if (G_UNLIKELY (*color == PV_COLOR_NONE))
    *color = pv_palette_get_site_color (painting->canvas->palette,
                                        pv_snapshot_get_site (painting->scene->snapshot, site));
  return *color;
}

static void
decorate (const PvPainting *painting, const PvBar *bar)
{
  const PvSite *site;
  g_autofree char *joined = NULL;

  if (!pv_bar_fits_label (bar, painting))
    return;

  site = pv_snapshot_get_site (painting->scene->snapshot, bar->key);
  if (*site->detail != '\0')
    joined = g_strconcat (site->name, " · ", shorten_detail (site->detail), NULL);
  pv_paint_bar_label (painting, bar, joined != NULL ? joined : site->name,
                      pv_color_get_ink (bar->color));
}

static void
paint (const PvPainting *painting, const PvLane *lane)
{
  pv_paint_spans (painting, lane, &(PvSpanStyle){ get_color, decorate });
}

static void
describe (PvSnapshot *snapshot, const PvPick *span, PvTip *tip)
{
  const PvSite *site = pv_snapshot_get_site (snapshot, span->key);
  g_autofree char *note = pv_pick_dup_note (snapshot, span, NULL);

  pv_tip_set_title (tip, site->name);
  if (*site->detail != '\0')
    pv_tip_add (tip, _ ("Detail"), site->detail);
  pv_tip_add_duration (tip, _ ("Time"), span->end_ns - span->start_ns);
  if (span->unclosed)
    pv_tip_add (tip, _ ("End"), _ ("Still open"));
  pv_tip_add_duration (tip, _ ("Self"), pv_pick_measure_self (snapshot, span));
  pv_tip_add_start (tip, snapshot, span->start_ns);
  pv_tip_add_thread (tip, snapshot, pv_snapshot_get_track (snapshot, span->track)->owner);
  if (*site->group != '\0')
    pv_tip_add (tip, _ ("Group"), site->group);
  if (*site->file != '\0')
    {
      g_autofree char *file = g_path_get_basename (site->file);
      g_autofree char *place = g_strdup_printf ("%s:%u", file, site->line);

      pv_tip_add (tip, _ ("Source"), site->line > 0 ? place : file);
    }
  if (note != NULL)
    pv_tip_add (tip, _ ("Arguments"), note);
}

const PvLaneClass pv_zone_lane_class = {
  .track_kind = PV_TRACK_ZONES,
  .row_height = 18,
  .paint = paint,
  .describe = describe,
};
