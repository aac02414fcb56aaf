#include "ui/inspector/pv-span-facts.h"

#include <glib/gi18n.h>

#include "analysis/pv-units.h"
#include "model/pv-totals.h"

/* A label lays out all of its text at once. */
#define MAX_TEXT_CHARS 2000

static void
clear_fact (gpointer fact)
{
  g_free (((PvFact *) fact)->value);
}

static void
take_fact (PvSpanFacts *self, const char *label, char *value)
{
  PvFact fact = { label, value };

  g_array_append_val (self->facts, fact);
}

static void
add_text (PvSpanFacts *self, const char *label, const char *text)
{
  g_autofree char *shortened = NULL;

  if (text == NULL || *text == '\0')
    return;

  if (g_utf8_strlen (text, -1) > MAX_TEXT_CHARS)
    {
      g_autofree char *head = g_utf8_substring (text, 0, MAX_TEXT_CHARS);

      shortened = g_strconcat (head, "…", NULL);
    }
  take_fact (self, label, pv_format_name (shortened != NULL ? shortened : text));
}

static void
add_share (PvSpanFacts *self, const char *label, gint64 part_ns, const PvPick *span)
{
  g_autofree char *time = pv_format_duration (part_ns);
  g_autofree char *share =
      pv_format_percent ((double) part_ns / (double) MAX (span->end_ns - span->start_ns, 1));

  take_fact (self, label, g_strdup_printf ("%s (%s)", time, share));
}

static void
add_thread (PvSpanFacts *self, guint32 thread)
{
  g_autofree char *name =
      thread != PV_NONE ? pv_snapshot_dup_thread_label (self->snapshot, thread) : NULL;

  add_text (self, _ ("Thread"), name);
}

static void
add_duration (PvSpanFacts *self, const PvPick *span)
{
  g_autofree char *time = pv_format_duration (span->end_ns - span->start_ns);

  /* Translators: %s is a duration. */
  take_fact (self, _ ("Duration"),
             span->unclosed ? g_strdup_printf (_ ("%s, not ended"), time)
                            : g_steal_pointer (&time));
}

static void
add_moment (PvSpanFacts *self, const PvPick *span)
{
  guint32 frame = pv_snapshot_find_frame (self->snapshot, span->start_ns);

  take_fact (self, _ ("Start"),
             pv_format_duration (span->start_ns - pv_snapshot_get_range (self->snapshot).start_ns));
  if (frame != PV_NONE)
    take_fact (self, _ ("Frame"), pv_format_integer (frame));
}

static void
add_cpu_time (PvSpanFacts *self, guint32 thread, const PvPick *span, GCancellable *cancellable)
{
  guint32 track = pv_snapshot_find_track (self->snapshot, PV_TRACK_SCHEDULE, thread, 0);
  const char *method = pv_snapshot_get_property (self->snapshot, PV_PROPERTY_RUN_METHOD);
  g_autoptr (GArray) totals = NULL;
  gint64 on_ns = 0;
  gint64 off_ns = 0;

  /* The other methods cannot tell when a thread left its core. */
  if (track == PV_NONE || g_strcmp0 (method, "exact") != 0)
    return;

  totals = pv_snapshot_sum (self->snapshot, track, (PvRange){ span->start_ns, span->end_ns },
                            cancellable);
  if (totals == NULL || totals->len == 0)
    return;

  for (guint i = 0; i < totals->len; i++)
    {
      const PvTotal *total = &g_array_index (totals, PvTotal, i);

      *(pv_run_key_is_off (total->key) ? &off_ns : &on_ns) += total->total_ns;
    }
  add_share (self, _ ("On CPU"), on_ns, span);
  add_share (self, _ ("Off CPU"), off_ns, span);
}

static void
add_site (PvSpanFacts *self, const PvPick *span, const char *note_label)
{
  const PvSite *site = pv_snapshot_get_site (self->snapshot, span->key);
  g_autofree char *source =
      site->line > 0 ? g_strdup_printf ("%s:%u", site->file, site->line) : NULL;
  guint32 calls = 1;
  g_autofree char *note =
      note_label != NULL ? pv_pick_dup_note (self->snapshot, span, &calls) : NULL;

  self->site = site;
  self->title = pv_format_name (site->name);
  add_moment (self, span);
  if (calls > 1)
    take_fact (self, _ ("Calls"), pv_format_integer (calls));
  add_text (self, _ ("Detail"), site->detail);
  add_text (self, _ ("Group"), site->group);
  add_text (self, _ ("Source"), source != NULL ? source : site->file);
  add_text (self, note_label, note);
}

static void
describe_zone (PvSpanFacts *self, guint32 thread, const PvPick *span, GCancellable *cancellable)
{
  PvPick parent;

  add_duration (self, span);
  add_share (self, _ ("Self"), pv_pick_measure_self (self->snapshot, span), span);
  add_cpu_time (self, thread, span, cancellable);
  add_thread (self, thread);
  if (span->depth > 0
      && pv_pick_at (self->snapshot, span->track, span->depth - 1, span->start_ns, &parent))
    add_text (self, _ ("Inside"), pv_snapshot_get_site (self->snapshot, parent.key)->name);
  add_site (self, span, _ ("Arguments"));
}

static const char *
describe_run_end (PvRunEnd end)
{
  switch (end)
    {
    case PV_RUN_END_PREEMPTED:
      return _ ("Pre-empted");
    case PV_RUN_END_WAITING:
      return _ ("Waiting");
    default:
      return NULL;
    }
}

static void
describe_run (PvSpanFacts *self, guint32 thread, guint32 core, const PvPick *span)
{
  gboolean is_off = pv_run_key_is_off (span->key);

  self->title = g_strdup (is_off ? _ ("Off the CPU") : _ ("Running"));
  add_duration (self, span);
  add_thread (self, thread);
  take_fact (self, is_off ? _ ("Last Core") : _ ("Core"), pv_format_integer (core));
  add_text (self, is_off ? _ ("Reason") : _ ("Then"),
            describe_run_end (pv_run_key_get_end (span->key)));
  add_moment (self, span);
}

PvSpanFacts *
pv_span_facts_new (PvSnapshot *snapshot, const PvPick *span, GCancellable *cancellable)
{
  const PvTrack *track = pv_snapshot_get_track (snapshot, span->track);
  PvSpanFacts *self = g_new0 (PvSpanFacts, 1);

  self->snapshot = pv_snapshot_ref (snapshot);
  self->facts = g_array_new (FALSE, FALSE, sizeof (PvFact));
  g_array_set_clear_func (self->facts, clear_fact);

  switch (track->kind)
    {
    case PV_TRACK_ZONES:
      describe_zone (self, track->owner, span, cancellable);
      break;
    case PV_TRACK_SCHEDULE:
      describe_run (self, track->owner, pv_run_key_get_id (span->key), span);
      break;
    case PV_TRACK_CORE:
      describe_run (self, pv_run_key_get_id (span->key), track->owner, span);
      break;
    case PV_TRACK_COUNTER:
      take_fact (self, _ ("Value"), pv_format_number (span->value));
      add_site (self, span, NULL);
      break;
    case PV_TRACK_ASYNC:
      add_duration (self, span);
      add_site (self, span, _ ("Arguments"));
      break;
    default:
      add_thread (self, track->owner);
      add_site (self, span, track->kind == PV_TRACK_MESSAGES ? _ ("Message") : _ ("Arguments"));
    }

  return self;
}

void
pv_span_facts_free (PvSpanFacts *self)
{
  pv_snapshot_unref (self->snapshot);
  g_array_unref (self->facts);
  g_free (self->title);
  g_free (self);
}
