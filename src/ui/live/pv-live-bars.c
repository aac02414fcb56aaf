#include "ui/live/pv-live-bars.h"

#include <glib/gi18n.h>

#include "ui/live/pv-remotery-bar.h"
#include "ui/live/pv-tracing-bar.h"

typedef enum
{
  BANNER_RESTART,
  BANNER_GROUPS,
  BANNER_RECORDING,
  N_BANNERS
} Banner;

#define PV_TYPE_LIVE_BARS (pv_live_bars_get_type ())
G_DECLARE_FINAL_TYPE (PvLiveBars, pv_live_bars, PV, LIVE_BARS, GtkBox)

struct _PvLiveBars
{
  GtkBox parent_instance;

  PvLiveOrigin *origin;
  GtkWidget *banners[N_BANNERS];
  GtkWidget *controls; /* NULL until there is data, and for a protocol that has none */
};

G_DEFINE_FINAL_TYPE (PvLiveBars, pv_live_bars, GTK_TYPE_BOX)

static GtkWidget *
create_controls (PvLiveOrigin *origin, const char *protocol)
{
  if (g_strcmp0 (protocol, "remotery") == 0)
    return pv_remotery_bar_new (pv_live_origin_get_connection (origin));
  if (g_strcmp0 (protocol, "devtools") == 0)
    return pv_tracing_bar_new (origin);
  return NULL;
}

static void
update (PvLiveBars *self)
{
  PvConnection *connection = pv_live_origin_get_connection (self->origin);
  PvSnapshot *snapshot = connection != NULL ? pv_connection_get_snapshot (connection) : NULL;
  gboolean is_receiving = pv_live_origin_is_receiving (self->origin);
  const char *groups_off;

  if (snapshot == NULL)
    return;

  if (self->controls == NULL)
    {
      self->controls = create_controls (self->origin, pv_connection_get_protocol (connection));
      if (self->controls != NULL)
        gtk_box_prepend (GTK_BOX (self), self->controls);
    }
  if (self->controls != NULL)
    {
      gtk_widget_set_sensitive (self->controls, is_receiving);
      gtk_widget_set_visible (self->controls, !pv_connection_is_finished (connection));
    }

  groups_off = pv_snapshot_get_property (snapshot, PV_PROPERTY_GROUPS_OFF);
  gtk_widget_set_visible (self->banners[BANNER_GROUPS],
                          is_receiving && g_strcmp0 (groups_off, "true") == 0);
  gtk_widget_set_visible (self->banners[BANNER_RECORDING],
                          is_receiving && pv_live_origin_get_tracing (self->origin).is_unbroken);
}

static void
dismiss_cb (PvLiveBars *self)
{
  gtk_widget_hide (self->banners[BANNER_RESTART]);
}

static void
enable_groups_cb (PvLiveBars *self)
{
  pv_connection_request (pv_live_origin_get_connection (self->origin), PV_REQUEST_ENABLE_GROUPS,
                         NULL);
}

static void
stop_cb (PvLiveBars *self)
{
  pv_origin_stop (PV_ORIGIN (self->origin));
}

GtkWidget *
pv_live_bars_new (PvLiveOrigin *origin)
{
  PvLiveBars *self =
      g_object_new (PV_TYPE_LIVE_BARS, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->origin = g_object_ref (origin);
  gtk_widget_set_visible (self->banners[BANNER_RESTART],
                          pv_live_origin_get_last_run (origin, NULL) != NULL);
  g_signal_connect_object (origin, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (pv_origin_get_document (PV_ORIGIN (origin)), "notify::newest-snapshot",
                           G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}

/* Returns the banner's button. */
static GtkWidget *
add_banner (PvLiveBars *self, Banner banner, const char *heading, const char *message,
            const char *button_label)
{
  g_autofree char *markup = g_markup_printf_escaped ("<b>%s</b>\u2002%s", heading, message);
  GtkBox *row = g_object_new (GTK_TYPE_BOX, "spacing", 6, "visible", FALSE, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", button_label, "use-underline", TRUE,
                                    "valign", GTK_ALIGN_CENTER, NULL);

  gtk_widget_add_css_class (GTK_WIDGET (row), "live-banner");
  gtk_box_append (row, g_object_new (GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "hexpand",
                                     TRUE, "xalign", 0.0, "wrap", TRUE, NULL));
  gtk_box_append (row, button);
  self->banners[banner] = GTK_WIDGET (row);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (row));
  return button;
}

static void
pv_live_bars_finalize (GObject *object)
{
  g_object_unref (PV_LIVE_BARS (object)->origin);

  G_OBJECT_CLASS (pv_live_bars_parent_class)->finalize (object);
}

static void
pv_live_bars_class_init (PvLiveBarsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pv_live_bars_finalize;
}

static void
pv_live_bars_init (PvLiveBars *self)
{
  GtkWidget *compare = add_banner (self, BANNER_RESTART, _ ("The Program Restarted"),
                                   _ ("This is a new run."), _ ("Compare with _Last Run"));
  GtkWidget *enable = add_banner (self, BANNER_GROUPS, _ ("All Groups Are Off"),
                                  _ ("The program’s profiler records no zones until they are on."),
                                  _ ("_Turn On All Groups"));
  GtkWidget *stop =
      add_banner (self, BANNER_RECORDING, _ ("Recording"),
                  _ ("The data of an unbroken recording arrives when you stop it."), _ ("_Stop"));
  GtkWidget *dismiss =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "tooltip-text",
                    _ ("Dismiss"), "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_box_append (GTK_BOX (self->banners[BANNER_RESTART]), dismiss);
  gtk_widget_add_css_class (self->banners[BANNER_GROUPS], "needs-action");
  gtk_actionable_set_action_name (GTK_ACTIONABLE (compare), "win.compare-last-run");
  g_signal_connect_swapped (dismiss, "clicked", G_CALLBACK (dismiss_cb), self);
  g_signal_connect_swapped (enable, "clicked", G_CALLBACK (enable_groups_cb), self);
  g_signal_connect_swapped (stop, "clicked", G_CALLBACK (stop_cb), self);
}
