#include "ui/compare/pv-compare-tab.h"

#include <glib/gi18n.h>

#include "ui/compare/pv-compare-view.h"
#include "ui/compare/pv-side-names.h"
#include "ui/widgets/pv-focus-order.h"

/* Ten seconds of a typical game, which is enough to tell a change from noise. */
#define LIVE_FRAMES_WANTED 600

struct _PvCompareTab
{
  AdwBin parent_instance;

  PvOrigin *origins[PV_N_SIDES]; /* only until there is a pairing */
  PvPairing *pairing;
  gboolean has_failed;

  AdwStatusPage *status;
  GtkProgressBar *progress;
  GtkButton *close_button;
  GtkWidget *now_button;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (PvCompareTab, pv_compare_tab, ADW_TYPE_BIN)

static void
emit_changed (PvCompareTab *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static PvSnapshot *
get_newest (PvOrigin *origin)
{
  return pv_document_get_newest_snapshot (pv_origin_get_document (origin));
}

static char *
dup_name (PvCompareTab *self, PvSide side)
{
  if (self->pairing != NULL)
    return g_strdup (pv_pairing_get_title (self->pairing, side));

  return pv_side_dup_name (self->origins[side], self->origins[side == PV_SIDE_BEFORE]);
}

static void
show_pairing (PvCompareTab *self, PvPairing *pairing)
{
  self->pairing = g_object_ref (pairing);
  g_signal_connect_object (pairing, "sides-changed", G_CALLBACK (emit_changed), self,
                           G_CONNECT_SWAPPED);
  adw_bin_set_child (ADW_BIN (self), pv_compare_view_new (pairing));
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
release_origins (PvCompareTab *self)
{
  for (PvSide side = 0; side < PV_N_SIDES; side++)
    if (self->origins[side] != NULL)
      {
        g_signal_handlers_disconnect_by_data (pv_origin_get_document (self->origins[side]), self);
        g_signal_handlers_disconnect_by_data (self->origins[side], self);
        g_clear_object (&self->origins[side]);
      }
}

static void
compare_now (PvCompareTab *self)
{
  PvCompareRun before = { .snapshot = get_newest (self->origins[PV_SIDE_BEFORE]) };
  PvCompareRun after = { .snapshot = get_newest (self->origins[PV_SIDE_AFTER]) };
  g_autofree char *before_name = dup_name (self, PV_SIDE_BEFORE);
  g_autofree char *after_name = dup_name (self, PV_SIDE_AFTER);
  g_autoptr (PvPairing) pairing = pv_pairing_new (&before, before_name, &after, after_name);

  release_origins (self);
  show_pairing (self, pairing);
  emit_changed (self);
}

static gboolean
is_hopeless (PvOrigin *origin)
{
  PvOriginState state = pv_origin_get_status (origin)->state;

  return (state == PV_ORIGIN_FAILED || state == PV_ORIGIN_ENDED) && get_newest (origin) == NULL;
}

/* From 0 to 1, which is ready to compare. */
static double
get_readiness (PvOrigin *origin)
{
  const PvOriginStatus *status = pv_origin_get_status (origin);

  if (get_newest (origin) == NULL)
    return MIN (status->fraction, 0.99);
  if (!pv_document_get_live (pv_origin_get_document (origin)))
    return 1;
  return MIN (pv_snapshot_get_n_frames (get_newest (origin)) / (double) LIVE_FRAMES_WANTED, 1);
}

static char *
describe_state (PvOrigin *origin)
{
  const PvOriginStatus *status = pv_origin_get_status (origin);

  if (is_hopeless (origin))
    return g_strdup_printf ("%s\n%s", status->heading, status->message);
  if (get_newest (origin) == NULL)
    return g_strdup (status->heading);
  if (get_readiness (origin) >= 1)
    return g_strdup (_ ("Ready"));
  return g_strdup_printf (
      ngettext ("Received %u of %u frame", "Received %u of %u frames", LIVE_FRAMES_WANTED),
      pv_snapshot_get_n_frames (get_newest (origin)), LIVE_FRAMES_WANTED);
}

static void
show_states (PvCompareTab *self)
{
  g_autofree char *before_name = dup_name (self, PV_SIDE_BEFORE);
  g_autofree char *after_name = dup_name (self, PV_SIDE_AFTER);
  g_autofree char *before = describe_state (self->origins[PV_SIDE_BEFORE]);
  g_autofree char *after = describe_state (self->origins[PV_SIDE_AFTER]);
  g_autofree char *markup =
      g_markup_printf_escaped ("<b>%s %s</b>\n%s\n\n<b>%s %s</b>\n%s", _ ("Before:"), before_name,
                               before, _ ("After:"), after_name, after);

  adw_status_page_set_description (self->status, markup);
}

static void
show_failure (PvCompareTab *self)
{
  self->has_failed = TRUE;
  adw_status_page_set_title (self->status, _ ("Could Not Compare"));
  adw_status_page_set_icon_name (self->status, "dialog-warning-symbolic");
  gtk_widget_hide (GTK_WIDGET (self->progress));
  gtk_button_set_label (self->close_button, _ ("_Close Tab"));
}

static void
origin_changed_cb (PvCompareTab *self)
{
  PvOrigin *before = self->origins[PV_SIDE_BEFORE];
  PvOrigin *after = self->origins[PV_SIDE_AFTER];
  double readiness = MIN (get_readiness (before), get_readiness (after));

  if (readiness >= 1)
    {
      compare_now (self);
      return;
    }

  if (is_hopeless (before) || is_hopeless (after))
    show_failure (self);
  show_states (self);
  gtk_progress_bar_set_fraction (self->progress, readiness);
  gtk_widget_set_visible (self->now_button,
                          get_newest (before) != NULL && get_newest (after) != NULL);
  emit_changed (self);
}

PvCompareTab *
pv_compare_tab_new (PvPairing *pairing)
{
  PvCompareTab *self = g_object_new (PV_TYPE_COMPARE_TAB, NULL);

  show_pairing (self, pairing);
  return self;
}

PvCompareTab *
pv_compare_tab_new_for_origins (PvOrigin *before, PvOrigin *after)
{
  PvCompareTab *self = g_object_new (PV_TYPE_COMPARE_TAB, NULL);

  self->origins[PV_SIDE_BEFORE] = g_object_ref (before);
  self->origins[PV_SIDE_AFTER] = g_object_ref (after);
  for (PvSide side = 0; side < PV_N_SIDES; side++)
    {
      g_signal_connect_swapped (self->origins[side], "changed", G_CALLBACK (origin_changed_cb),
                                self);
      g_signal_connect_swapped (pv_origin_get_document (self->origins[side]),
                                "notify::newest-snapshot", G_CALLBACK (origin_changed_cb), self);
    }
  origin_changed_cb (self);
  return self;
}

PvPairing *
pv_compare_tab_get_pairing (PvCompareTab *self)
{
  return self->pairing;
}

gboolean
pv_compare_tab_has_failed (PvCompareTab *self)
{
  return self->has_failed;
}

char *
pv_compare_tab_dup_title (PvCompareTab *self)
{
  g_autofree char *before = dup_name (self, PV_SIDE_BEFORE);
  g_autofree char *after = dup_name (self, PV_SIDE_AFTER);

  return g_strdup_printf ("%s ↔ %s", before, after);
}

char *
pv_compare_tab_dup_subtitle (PvCompareTab *self)
{
  g_auto (GStrv) extents = g_new0 (char *, PV_N_SIDES + 1);

  for (PvSide side = 0; self->pairing != NULL && side < PV_N_SIDES; side++)
    {
      PvDocument *document = pv_pairing_get_document (self->pairing, side);

      extents[side] = pv_side_describe_extent (pv_document_get_snapshot (document),
                                               pv_document_get_selected_range (document));
    }
  return g_strjoinv (" ↔ ", extents);
}

static gboolean
pv_compare_tab_grab_focus (GtkWidget *widget)
{
  GtkWidget *child = adw_bin_get_child (ADW_BIN (widget));

  return gtk_widget_grab_focus (child) || gtk_widget_child_focus (child, GTK_DIR_TAB_FORWARD);
}

static void
pv_compare_tab_dispose (GObject *object)
{
  PvCompareTab *self = PV_COMPARE_TAB (object);

  release_origins (self);
  g_clear_object (&self->pairing);

  G_OBJECT_CLASS (pv_compare_tab_parent_class)->dispose (object);
}

static void
pv_compare_tab_class_init (PvCompareTabClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pv_compare_tab_dispose;
  widget_class->grab_focus = pv_compare_tab_grab_focus;
  widget_class->focus = pv_focus_children;

  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Profviewer/compare/pv-compare-tab.ui");
  gtk_widget_class_bind_template_child (widget_class, PvCompareTab, status);
  gtk_widget_class_bind_template_child (widget_class, PvCompareTab, progress);
  gtk_widget_class_bind_template_child (widget_class, PvCompareTab, close_button);
  gtk_widget_class_bind_template_child (widget_class, PvCompareTab, now_button);
  gtk_widget_class_bind_template_callback (widget_class, compare_now);
}

static void
pv_compare_tab_init (PvCompareTab *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
