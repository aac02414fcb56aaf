#include <glib/gi18n.h>

#include "model/pv-snapshot.h"

const char *
pv_irregularity_get_id (PvIrregularity kind)
{
  static const char *const ids[PV_N_IRREGULARITIES] = {
    [PV_IRREGULAR_UNCLOSED] = "unclosed",
    [PV_IRREGULAR_STRAY_END] = "stray_ends",
    [PV_IRREGULAR_OVERLAPPING] = "overlapping",
    [PV_IRREGULAR_CUT_OFF] = "cut_off",
    [PV_IRREGULAR_MALFORMED] = "malformed",
    [PV_IRREGULAR_UNKNOWN_RECORD] = "unknown_records",
    [PV_IRREGULAR_TIME_REVERSED] = "reversed_times",
    [PV_IRREGULAR_TOO_DEEP] = "too_deep",
    [PV_IRREGULAR_NOTE_TOO_LONG] = "oversized_arguments",
    [PV_IRREGULAR_DAMAGED_BLOCK] = "damaged_blocks",
    [PV_IRREGULAR_INCOMPLETE_RUN] = "incomplete_runs",
    [PV_IRREGULAR_UNMATCHED_LINK] = "unmatched_links",
    [PV_IRREGULAR_LOST_PARENT] = "lost_parents",
  };

  return ids[kind];
}

char *
pv_irregularity_describe (PvIrregularity kind, guint64 count)
{
  gulong n = MIN (count, G_MAXULONG);

  switch (kind)
    {
    case PV_IRREGULAR_UNCLOSED:
      return g_strdup_printf (ngettext ("%'lu zone has no end and lasts until the capture ends",
                                        "%'lu zones have no end and last until the capture ends",
                                        n),
                              n);
    case PV_IRREGULAR_STRAY_END:
      return g_strdup_printf (ngettext ("%'lu end had no begin and was ignored",
                                        "%'lu ends had no begin and were ignored", n),
                              n);
    case PV_IRREGULAR_OVERLAPPING:
      return g_strdup_printf (
          ngettext ("%'lu zone outlasts the zone it starts in and has a lane of its own",
                    "%'lu zones outlast the zones they start in and have lanes of their own", n),
          n);
    case PV_IRREGULAR_CUT_OFF:
      return g_strdup (_ ("The data is cut off; everything before the cut was loaded"));
    case PV_IRREGULAR_MALFORMED:
      return g_strdup_printf (
          ngettext ("%'lu malformed record was skipped", "%'lu malformed records were skipped", n),
          n);
    case PV_IRREGULAR_UNKNOWN_RECORD:
      return g_strdup_printf (ngettext ("%'lu record of an unsupported kind was skipped",
                                        "%'lu records of unsupported kinds were skipped", n),
                              n);
    case PV_IRREGULAR_TIME_REVERSED:
      return g_strdup_printf (ngettext ("%'lu timestamp ran backwards and was moved up",
                                        "%'lu timestamps ran backwards and were moved up", n),
                              n);
    case PV_IRREGULAR_TOO_DEEP:
      return g_strdup_printf (
          ngettext ("%'lu zone was nested more than %'d deep and was left out",
                    "%'lu zones were nested more than %'d deep and were left out", n),
          n, PV_MAX_DEPTH);
    case PV_IRREGULAR_NOTE_TOO_LONG:
      return g_strdup_printf (ngettext ("The arguments of %'lu event were too long to keep: the "
                                        "limit is %u MiB, or 64 KiB in a stream",
                                        "The arguments of %'lu events were too long to keep: the "
                                        "limit is %u MiB, or 64 KiB in a stream",
                                        n),
                              n, (guint) PV_MAX_NOTE_BYTES >> 20);
    case PV_IRREGULAR_DAMAGED_BLOCK:
      return g_strdup_printf (
          ngettext ("%'lu block of the file is damaged", "%'lu blocks of the file are damaged", n),
          n);
    case PV_IRREGULAR_INCOMPLETE_RUN:
      return g_strdup_printf (
          ngettext ("%'lu run on a core lacks its start or end and was left out",
                    "%'lu runs on a core lack their start or end and were left out", n),
          n);
    case PV_IRREGULAR_UNMATCHED_LINK:
      return g_strdup_printf (ngettext ("%'lu async or flow event has no counterpart",
                                        "%'lu async or flow events have no counterpart", n),
                              n);
    case PV_IRREGULAR_LOST_PARENT:
      return g_strdup_printf (ngettext ("%'lu zone lost its parent while it was recorded",
                                        "%'lu zones lost their parents while they were recorded",
                                        n),
                              n);
    default:
      g_return_val_if_reached (NULL);
    }
}
