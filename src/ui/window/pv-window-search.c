/* The header bar's Search toggle, which mirrors the search bar of the selected tab. */
#include "ui/capture/pv-capture-view.h"
#include "ui/window/pv-window-private.h"

static gpointer
find_descendant (GtkWidget *widget, GType type)
{
  gpointer found = widget == NULL || G_TYPE_CHECK_INSTANCE_TYPE (widget, type) ? widget : NULL;

  for (GtkWidget *child = widget != NULL ? gtk_widget_get_first_child (widget) : NULL;
       child != NULL && found == NULL; child = gtk_widget_get_next_sibling (child))
    found = find_descendant (child, type);
  return found;
}

/* NULL until the tab has data. */
static GtkWidget *
find_view (PvWindow *self)
{
  return find_descendant (GTK_WIDGET (pv_window_get_capture_tab (self)), PV_TYPE_CAPTURE_VIEW);
}

static void
show_search_state (PvWindow *self)
{
  g_autoptr (GtkWidget) bar = g_signal_group_dup_target (self->search_signals);

  g_simple_action_set_state (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), "search")),
      g_variant_new_boolean (bar != NULL && gtk_search_bar_get_search_mode (GTK_SEARCH_BAR (bar))));
}

void
pv_window_update_search (PvWindow *self)
{
  if (self->search_signals == NULL)
    return;

  g_signal_group_set_target (self->search_signals,
                             find_descendant (find_view (self), GTK_TYPE_SEARCH_BAR));
  show_search_state (self);
}

static void
search_cb (GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED, gpointer self)
{
  GtkWidget *view = find_view (self);

  if (view != NULL)
    gtk_widget_activate_action (view, "capture.search", NULL);
  pv_window_update_search (self);
}

void
pv_window_init_search (PvWindow *self)
{
  static const GActionEntry action = { .name = "search", .activate = search_cb, .state = "false" };

  g_action_map_add_action_entries (G_ACTION_MAP (self), &action, 1, self);
  self->search_signals = g_signal_group_new (GTK_TYPE_SEARCH_BAR);
  g_signal_group_connect_swapped (self->search_signals, "notify::search-mode-enabled",
                                  G_CALLBACK (show_search_state), self);
}
