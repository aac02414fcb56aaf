#include "timeline/pv-tip.h"

#include <glib/gi18n.h>

#include "analysis/pv-units.h"
#include "timeline/pv-ruler.h"

#define MAX_CHARACTERS 200

PvTip *
pv_tip_new (void)
{
  PvTip *self = g_new0 (PvTip, 1);

  self->names = g_ptr_array_new_with_free_func (g_free);
  self->values = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
pv_tip_free (PvTip *self)
{
  g_free (self->title);
  g_ptr_array_unref (self->names);
  g_ptr_array_unref (self->values);
  g_free (self);
}

void
pv_tip_set_title (PvTip *self, const char *title)
{
  g_free (self->title);
  self->title = pv_format_short_name (title, MAX_CHARACTERS);
}

void
pv_tip_add (PvTip *self, const char *name, const char *value)
{
  g_ptr_array_add (self->names, pv_format_short_name (name, MAX_CHARACTERS));
  g_ptr_array_add (self->values, pv_format_short_name (value, MAX_CHARACTERS));
}

void
pv_tip_add_duration (PvTip *self, const char *name, gint64 duration_ns)
{
  g_autofree char *text = pv_format_duration (duration_ns);

  pv_tip_add (self, name, text);
}

void
pv_tip_add_thread (PvTip *self, const PvSnapshot *snapshot, guint32 thread)
{
  g_autofree char *label = pv_snapshot_dup_thread_label (snapshot, thread);

  pv_tip_add (self, _ ("Thread"), label);
}

void
pv_tip_add_start (PvTip *self, const PvSnapshot *snapshot, gint64 start_ns)
{
  g_autofree char *clock =
      pv_ruler_dup_clock (start_ns - pv_snapshot_get_range (snapshot).start_ns, 1000);

  pv_tip_add (self, _ ("Start"), clock);
}

PvTip *
pv_tip_new_for_frame (const PvSnapshot *snapshot, guint32 frame)
{
  PvRange range = pv_snapshot_get_frame (snapshot, frame);
  gint64 duration_ns = range.end_ns - range.start_ns;
  PvTip *self = pv_tip_new ();

  self->title = g_strdup_printf (_ ("Frame %u"), frame);
  pv_tip_add_duration (self, _ ("Time"), duration_ns);
  if (duration_ns > 0)
    {
      g_autofree char *rate = pv_format_number (1e9 / (double) duration_ns);
      g_autofree char *text = g_strdup_printf (_ ("%s fps"), rate);

      pv_tip_add (self, _ ("Rate"), text);
    }
  pv_tip_add_start (self, snapshot, range.start_ns);
  if (pv_snapshot_has_let_go (snapshot, range))
    pv_tip_add (self, _ ("Detail"), _ ("Let go to stay within the Disk Budget in Preferences"));
  else if (pv_snapshot_has_gap (snapshot, PV_GAP_NOT_COPIED, range))
    pv_tip_add (self, _ ("Detail"), _ ("Let go before this copy was made"));
  return self;
}

const char *
pv_gap_kind_get_title (PvGapKind kind)
{
  static const char *const titles[PV_N_GAP_KINDS] = {
    [PV_GAP_DROPPED] = N_ ("Events dropped"),
    [PV_GAP_LOST_SWITCHES] = N_ ("Context switches lost"),
    [PV_GAP_NOT_RECEIVED] = N_ ("Not received"),
    [PV_GAP_DAMAGED] = N_ ("Damaged in the file"),
    [PV_GAP_LET_GO] = N_ ("Detail let go"),
    [PV_GAP_NOT_COPIED] = N_ ("Detail let go"),
  };

  return _ (titles[kind]);
}

PvTip *
pv_tip_new_for_gap (const PvSnapshot *snapshot, const PvGap *gap)
{
  PvTip *self = pv_tip_new ();

  pv_tip_set_title (self, pv_gap_kind_get_title (gap->kind));
  pv_tip_add_duration (self, _ ("Time"), gap->range.end_ns - gap->range.start_ns);
  pv_tip_add_start (self, snapshot, gap->range.start_ns);
  if (gap->n_events > 0)
    {
      g_autofree char *count = pv_format_integer (gap->n_events);

      pv_tip_add (self, _ ("Events"), count);
    }
  if (gap->thread != PV_NONE)
    pv_tip_add_thread (self, snapshot, gap->thread);
  if (gap->kind == PV_GAP_LET_GO)
    {
      pv_tip_add (self, _ ("Why"), _ ("The recording outgrew its disk budget"));
      pv_tip_add (self, _ ("Kept"), _ ("Frame times, totals and a coarse outline"));
      pv_tip_add (self, _ ("To keep more"), _ ("Raise Disk Budget in Preferences"));
    }
  else if (gap->kind == PV_GAP_NOT_COPIED)
    {
      pv_tip_add (self, _ ("Why"), _ ("The recording outgrew its disk budget"));
      pv_tip_add (self, _ ("Kept"), _ ("Frame times. Only the original has the totals"));
    }
  return self;
}
