#include "ui/compare/pv-timeline-link.h"

#include "timeline/pv-alignment.h"

struct _PvTimelineLink
{
  GObject parent_instance;

  PvPairing *pairing;
  GtkAdjustment *scrolls[PV_N_SIDES];
  PvAlignmentKind kind;
  PvAlignment alignment;
  PvSide leader; /* the side that the user moved last */
  gboolean is_linked;
  gboolean is_moving;
};

enum
{
  PROP_LINKED = 1,
  PROP_ALIGNMENT,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

G_DEFINE_FINAL_TYPE (PvTimelineLink, pv_timeline_link, G_TYPE_OBJECT)

static PvRange
get_view (PvTimelineLink *self, PvSide side)
{
  return pv_document_get_visible_range (pv_pairing_get_document (self->pairing, side));
}

static void
set_view (PvTimelineLink *self, PvSide side, PvRange view)
{
  self->is_moving = TRUE;
  pv_document_set_visible_range (pv_pairing_get_document (self->pairing, side), view);
  self->is_moving = FALSE;
}

static void
follow_leader (PvTimelineLink *self)
{
  set_view (self, 1 - self->leader,
            pv_alignment_map (&self->alignment, self->leader, get_view (self, self->leader)));
}

static void
align (PvTimelineLink *self, PvAlignmentKind kind)
{
  gboolean is_new = kind != self->kind;
  PvAlignedSide sides[PV_N_SIDES];
  PvRange views[PV_N_SIDES];

  for (PvSide side = 0; side < PV_N_SIDES; side++)
    {
      PvDocument *document = pv_pairing_get_document (self->pairing, side);
      const PvRange *selected = pv_document_get_selected_range (document);

      sides[side].snapshot = pv_document_get_snapshot (document);
      sides[side].range = selected != NULL ? *selected : PV_RANGE_ALL;
      if (kind == PV_ALIGNMENT_OFFSET)
        sides[side].range = get_view (self, side);
    }
  self->kind = kind;
  self->alignment = pv_alignment_make (kind, sides);

  if (kind != PV_ALIGNMENT_OFFSET)
    {
      pv_fit_both ((PvRange[]){ self->alignment.sides[0].home, self->alignment.sides[1].home },
                   views);
      for (PvSide side = 0; side < PV_N_SIDES; side++)
        {
          set_view (self, side, views[side]);
          /* Revealed calls may have left the sides on different threads. */
          gtk_adjustment_set_value (self->scrolls[side], 0);
        }
    }
  if (is_new)
    g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_ALIGNMENT]);
}

static void
keep_places (PvTimelineLink *self)
{
  align (self, PV_ALIGNMENT_OFFSET);
}

static void
set_linked (PvTimelineLink *self, gboolean is_linked)
{
  PvRange expected;

  self->is_linked = is_linked;
  if (!is_linked)
    return;

  expected = pv_alignment_map (&self->alignment, self->leader, get_view (self, self->leader));
  if (expected.start_ns != get_view (self, 1 - self->leader).start_ns)
    keep_places (self);
  follow_leader (self);
}

static gboolean
is_moved_by_user (PvTimelineLink *self)
{
  return !self->is_moving && !pv_pairing_is_placing (self->pairing);
}

static void
on_view_changed (PvTimelineLink *self, G_GNUC_UNUSED GParamSpec *spec, PvDocument *document)
{
  if (!is_moved_by_user (self))
    return;

  self->leader = document == pv_pairing_get_document (self->pairing, PV_SIDE_BEFORE)
                     ? PV_SIDE_BEFORE
                     : PV_SIDE_AFTER;
  if (self->is_linked)
    follow_leader (self);
}

static void
on_scrolled (PvTimelineLink *self, GtkAdjustment *scroll)
{
  if (!self->is_linked || !is_moved_by_user (self))
    return;

  self->is_moving = TRUE;
  gtk_adjustment_set_value (self->scrolls[scroll == self->scrolls[0] ? 1 : 0],
                            gtk_adjustment_get_value (scroll));
  self->is_moving = FALSE;
}

static void
on_swapped (PvTimelineLink *self)
{
  pv_alignment_swap (&self->alignment);
  self->leader = 1 - self->leader;
}

PvTimelineLink *
pv_timeline_link_new (PvPairing *pairing, GtkAdjustment *const scrolls[PV_N_SIDES])
{
  PvTimelineLink *self = g_object_new (PV_TYPE_TIMELINE_LINK, NULL);

  self->pairing = g_object_ref (pairing);
  for (PvSide side = 0; side < PV_N_SIDES; side++)
    {
      self->scrolls[side] = g_object_ref (scrolls[side]);
      g_signal_connect_object (scrolls[side], "value-changed", G_CALLBACK (on_scrolled), self,
                               G_CONNECT_SWAPPED);
      g_signal_connect_object (pv_pairing_get_document (pairing, side), "notify::visible-range",
                               G_CALLBACK (on_view_changed), self, G_CONNECT_SWAPPED);
    }
  g_signal_connect_object (pairing, "swapped", G_CALLBACK (on_swapped), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (pairing, "calls-revealed", G_CALLBACK (keep_places), self,
                           G_CONNECT_SWAPPED);
  align (self, PV_ALIGNMENT_MEDIAN_FRAME);
  return self;
}

static void
pv_timeline_link_get_property (GObject *object, guint id, GValue *value,
                               G_GNUC_UNUSED GParamSpec *spec)
{
  PvTimelineLink *self = PV_TIMELINE_LINK (object);

  if (id == PROP_LINKED)
    g_value_set_boolean (value, self->is_linked);
  else
    g_value_set_uint (value, self->kind);
}

static void
pv_timeline_link_set_property (GObject *object, guint id, const GValue *value,
                               G_GNUC_UNUSED GParamSpec *spec)
{
  if (id == PROP_LINKED)
    set_linked (PV_TIMELINE_LINK (object), g_value_get_boolean (value));
  else
    align (PV_TIMELINE_LINK (object), g_value_get_uint (value));
}

static void
pv_timeline_link_finalize (GObject *object)
{
  PvTimelineLink *self = PV_TIMELINE_LINK (object);

  for (PvSide side = 0; side < PV_N_SIDES; side++)
    g_object_unref (self->scrolls[side]);
  g_object_unref (self->pairing);
  G_OBJECT_CLASS (pv_timeline_link_parent_class)->finalize (object);
}

static void
pv_timeline_link_class_init (PvTimelineLinkClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = pv_timeline_link_get_property;
  object_class->set_property = pv_timeline_link_set_property;
  object_class->finalize = pv_timeline_link_finalize;
  properties[PROP_LINKED] = g_param_spec_boolean ("linked", NULL, NULL, TRUE, flags);
  properties[PROP_ALIGNMENT] = g_param_spec_uint ("alignment", NULL, NULL, 0, PV_ALIGNMENT_OFFSET,
                                                  PV_ALIGNMENT_MEDIAN_FRAME, flags);
  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
pv_timeline_link_init (PvTimelineLink *self)
{
  self->is_linked = TRUE;
}
