#include "ui/start/pv-start-page.h"

#include <glib/gi18n.h>

#include "ui/start/pv-address-entry.h"
#include "ui/start/pv-recent-list.h"
#include "ui/start/pv-running-list.h"
#include "ui/start/pv-unsaved-list.h"
#include "ui/widgets/pv-focus-order.h"

/* Other toasts wait their turn behind it. */
#define OFFER_SECONDS 20

struct _PvStartPage
{
  AdwBin parent_instance;

  GtkWidget *address;
  PvUnsavedList *unsaved;
  gboolean has_listed;
};

G_DEFINE_FINAL_TYPE (PvStartPage, pv_start_page, ADW_TYPE_BIN)

/* A window that starts with a file or a connection never shows this page. */
static void
listed_cb (PvStartPage *self, guint n_runs)
{
  GtkWidget *toasts = gtk_widget_get_ancestor (GTK_WIDGET (self), ADW_TYPE_TOAST_OVERLAY);
  gboolean is_first = !self->has_listed;
  g_autofree char *title = NULL;

  self->has_listed = TRUE;
  if (!is_first || n_runs == 0 || toasts == NULL || gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  title = g_strdup_printf (
      ngettext ("%u unsaved run can be recovered", "%u unsaved runs can be recovered", n_runs),
      n_runs);
  adw_toast_overlay_add_toast (ADW_TOAST_OVERLAY (toasts),
                               g_object_new (ADW_TYPE_TOAST, "title", title, "button-label",
                                             _ ("_Show"), "action-name", "app.unsaved-runs",
                                             "timeout", OFFER_SECONDS, NULL));
}

/* Other windows may have left or taken runs while the tabs were in front. */
static void
pv_start_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (pv_start_page_parent_class)->map (widget);

  if (PV_START_PAGE (widget)->has_listed)
    pv_unsaved_list_refresh (PV_START_PAGE (widget)->unsaved);
}

static gboolean
pv_start_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (PV_START_PAGE (widget)->address);
}

static void
pv_start_page_class_init (PvStartPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->grab_focus = pv_start_page_grab_focus;
  widget_class->focus = pv_focus_children;
  widget_class->map = pv_start_page_map;

  g_type_ensure (PV_TYPE_ADDRESS_ENTRY);
  g_type_ensure (PV_TYPE_RECENT_LIST);
  g_type_ensure (PV_TYPE_RUNNING_LIST);
  g_type_ensure (PV_TYPE_UNSAVED_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Profviewer/start/pv-start-page.ui");
  gtk_widget_class_bind_template_child (widget_class, PvStartPage, address);
  gtk_widget_class_bind_template_child (widget_class, PvStartPage, unsaved);
  gtk_widget_class_bind_template_callback (widget_class, listed_cb);
}

static void
pv_start_page_init (PvStartPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  pv_unsaved_list_refresh (self->unsaved);
}
