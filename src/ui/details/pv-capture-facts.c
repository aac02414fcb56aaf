#include "ui/details/pv-capture-facts.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "analysis/pv-overhead.h"
#include "analysis/pv-units.h"
#include "formats/pv-decoder.h"
#include "live/pv-protocol.h"
#include "ui/origins/pv-file-origin.h"

static void
fact_clear (gpointer fact)
{
  g_free (((PvCaptureFact *) fact)->value);
}

static void
take_fact (GArray *facts, const char *label, char *value)
{
  PvCaptureFact fact = { .label = label };

  fact.value = value;
  g_array_append_val (facts, fact);
}

static void
add_count (GArray *facts, const char *label, guint64 count)
{
  if (count > 0)
    take_fact (facts, label, pv_format_integer (count));
}

static void
add_file (GArray *facts, const char *label, const char *path)
{
  g_autofree char *name = pv_format_file_name (path);
  g_autofree char *size = NULL;
  GStatBuf file;

  if (g_stat (path, &file) == 0 && S_ISREG (file.st_mode))
    size = g_format_size ((guint64) file.st_size);
  take_fact (facts, label, g_strjoin (" · ", name, size, NULL));
}

/* A merged capture joins its parts' ids with "+". */
static char *
name_formats (const char *joined_ids)
{
  g_auto (GStrv) names = g_strsplit (joined_ids, "+", -1);

  for (gsize i = 0; names[i] != NULL; i++)
    {
      g_autofree char *id = names[i];
      const PvFormat *format = pv_format_find (id);

      names[i] =
          pv_format_short_name (format != NULL ? pv_format_get_name (format) : id, PV_TITLE_CHARS);
    }
  return g_strjoinv (", ", names);
}

static void
add_sources (GArray *facts, PvCaptureTab *tab, const PvSnapshot *snapshot)
{
  PvOrigin *origin = pv_capture_tab_get_origin (tab);
  const char *path =
      PV_IS_FILE_ORIGIN (origin) ? pv_file_origin_get_path (PV_FILE_ORIGIN (origin)) : NULL;
  const char *const *added = pv_editor_get_added (pv_capture_tab_get_editor (tab));
  const char *id = pv_snapshot_get_property (snapshot, PV_PROPERTY_FORMAT);
  const char *program = pv_snapshot_get_property (snapshot, PV_PROPERTY_PROGRAM);

  if (path != NULL)
    add_file (facts, _ ("File"), path);
  for (gsize i = 0; added[i] != NULL; i++)
    add_file (facts, _ ("Added"), added[i]);
  if (path == NULL && pv_protocol_get_name (id) != NULL)
    take_fact (facts, _ ("Protocol"), g_strdup (pv_protocol_get_name (id)));
  else if (id != NULL)
    take_fact (facts, _ ("Format"), name_formats (id));
  if (pv_protocol_get_limits (id) != NULL)
    take_fact (facts, _ ("Limits"), g_strdup (pv_protocol_get_limits (id)));
  if (program != NULL)
    take_fact (facts, _ ("Program"), pv_format_short_name (program, PV_TITLE_CHARS));
}

static void
add_contents (GArray *facts, const PvSnapshot *snapshot)
{
  PvRange range = pv_snapshot_get_range (snapshot);
  guint64 n_spans[PV_N_TRACK_KINDS] = { 0 };
  guint32 n_tracks[PV_N_TRACK_KINDS] = { 0 };
  guint32 n_flows;
  guint32 n_aggregates;

  for (guint32 track = 0; track < pv_snapshot_get_n_tracks (snapshot); track++)
    {
      PvTrackKind kind = pv_snapshot_get_track (snapshot, track)->kind;

      n_tracks[kind]++;
      n_spans[kind] += pv_snapshot_get_track_size (snapshot, track).n_spans;
    }
  pv_snapshot_get_flows (snapshot, &n_flows);
  pv_snapshot_get_aggregates (snapshot, &n_aggregates);

  if (range.end_ns > range.start_ns)
    take_fact (facts, _ ("Duration"), pv_format_duration (range.end_ns - range.start_ns));
  add_count (facts, _ ("Processes"), pv_snapshot_get_n_processes (snapshot));
  add_count (facts, _ ("Threads"), pv_snapshot_get_n_threads (snapshot));
  add_count (facts, _ ("Frames"), pv_snapshot_get_n_frames (snapshot));
  add_count (facts, _ ("Zones"), n_spans[PV_TRACK_ZONES]);
  add_count (facts, _ ("Call paths"), n_aggregates);
  add_count (facts, _ ("Cores"), n_tracks[PV_TRACK_CORE]);
  add_count (facts, _ ("Runs on cores"), n_spans[PV_TRACK_CORE]);
  add_count (facts, _ ("Counters"), n_tracks[PV_TRACK_COUNTER]);
  add_count (facts, _ ("Instants"), n_spans[PV_TRACK_INSTANTS]);
  add_count (facts, _ ("Messages"), n_spans[PV_TRACK_MESSAGES]);
  add_count (facts, _ ("Async spans"), n_spans[PV_TRACK_ASYNC]);
  add_count (facts, _ ("Flows"), n_flows);
}

static void
add_overhead (GArray *facts, const PvSnapshot *snapshot)
{
  PvOverhead overhead;

  if (pv_overhead_measure (snapshot, &overhead))
    take_fact (facts, _ ("Overhead"), pv_overhead_describe (&overhead));
}

GArray *
pv_capture_list_facts (PvCaptureTab *tab)
{
  PvSnapshot *snapshot = pv_document_get_snapshot (pv_capture_tab_get_document (tab));
  GArray *facts = g_array_new (FALSE, FALSE, sizeof (PvCaptureFact));

  g_array_set_clear_func (facts, fact_clear);
  add_sources (facts, tab, snapshot);
  add_contents (facts, snapshot);
  add_overhead (facts, snapshot);
  return facts;
}

char *
pv_capture_format_mhz (const PvSnapshot *snapshot)
{
  const char *rate = pv_snapshot_get_property (snapshot, PV_PROPERTY_TICK_RATE);

  return rate != NULL ? g_strdup_printf ("%.13g", g_ascii_strtod (rate, NULL) / PV_HZ_PER_MHZ)
                      : g_strdup ("");
}
