/* Asks before a tab or the window takes an unsaved capture with it. */
#include <glib/gi18n.h>

#include "ui/origins/pv-live-origin.h"
#include "ui/window/pv-window-private.h"

/* A program that keeps failing as it starts would otherwise open tabs without end. */
#define BRIEF_RUN_NS G_GINT64_CONSTANT (2000000000)
#define MAX_BRIEF_RUNS 10

static gboolean
is_unsaved (AdwTabPage *page)
{
  GtkWidget *child = adw_tab_page_get_child (page);

  return PV_IS_CAPTURE_TAB (child) && pv_capture_tab_is_unsaved (PV_CAPTURE_TAB (child));
}

static void
finish_closing (PvWindow *self, PvCaptureTab *tab, gboolean may_close)
{
  gboolean closes_window = self->is_closing && may_close;

  self->is_closing = FALSE;
  adw_tab_view_close_page_finish (self->tabs, adw_tab_view_get_page (self->tabs, GTK_WIDGET (tab)),
                                  may_close);
  if (closes_window)
    gtk_window_close (GTK_WINDOW (self));
}

static void
response_cb (PvCaptureTab *tab, const char *response, GtkWindow *dialog)
{
  PvWindow *self = PV_WINDOW (gtk_widget_get_root (GTK_WIDGET (tab)));

  /* The answer may end the window, and a closed dialog would keep pointing at it. */
  gtk_window_set_transient_for (dialog, NULL);
  if (self == NULL)
    return;

  if (g_str_equal (response, "save"))
    pv_window_ask_to_save (self, tab, finish_closing);
  else
    finish_closing (self, tab, g_str_equal (response, "discard"));
}

static gboolean
close_page_cb (PvWindow *self, AdwTabPage *page)
{
  AdwMessageDialog *dialog;

  if (!is_unsaved (page))
    return GDK_EVENT_PROPAGATE;

  adw_tab_view_set_selected_page (self->tabs, page);
  dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (GTK_WINDOW (self), _ ("Save the Capture?"), NULL));
  adw_message_dialog_format_body (
      dialog, _ ("“%s” has data that is not saved. It is lost if you discard it."),
      adw_tab_page_get_title (page));
  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "discard", _ ("_Discard"),
                                    "save", _ ("_Save…"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_response_appearance (dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "save");
  adw_message_dialog_set_close_response (dialog, "cancel");
  g_signal_connect_object (dialog, "response", G_CALLBACK (response_cb),
                           adw_tab_page_get_child (page), G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
  return GDK_EVENT_STOP;
}

/* A question that is merely destroyed with its window never answers, and so never lets go. */
static void
close_dialogs (PvWindow *self)
{
  g_autolist (GtkWindow) windows = gtk_window_list_toplevels ();

  for (GList *link = windows; link != NULL; link = link->next)
    g_object_ref (link->data);
  for (GList *link = windows; link != NULL; link = link->next)
    if (gtk_window_get_transient_for (link->data) == GTK_WINDOW (self))
      gtk_window_close (link->data);
}

/* Closes the unsaved tabs one by one; each answer but Cancel comes back here. */
static gboolean
close_request_cb (PvWindow *self)
{
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    {
      AdwTabPage *page = adw_tab_view_get_nth_page (self->tabs, i);

      if (is_unsaved (page))
        {
          self->is_closing = TRUE;
          adw_tab_view_close_page (self->tabs, page);
          return GDK_EVENT_STOP;
        }
    }

  close_dialogs (self);
  return GDK_EVENT_PROPAGATE;
}

static PvConnection *
get_connection (gpointer child)
{
  PvOrigin *origin = PV_IS_CAPTURE_TAB (child) ? pv_capture_tab_get_origin (child) : NULL;

  return PV_IS_LIVE_ORIGIN (origin) ? pv_live_origin_get_connection (PV_LIVE_ORIGIN (origin))
                                    : NULL;
}

/* One that the program at ADDRESS cut short, and not the user. */
static gboolean
is_brief_run (AdwTabPage *page, const PvAddress *address)
{
  PvConnection *connection = get_connection (adw_tab_page_get_child (page));
  const PvAddress *own;
  PvRange range;

  if (connection == NULL || !pv_connection_is_finished (connection)
      || pv_connection_get_state (connection) == PV_CONNECTION_DISCONNECTED
      || pv_connection_get_snapshot (connection) == NULL)
    return FALSE;

  own = pv_connection_get_address (connection);
  range = pv_snapshot_get_range (pv_connection_get_snapshot (connection));
  return own->port == address->port && g_str_equal (own->host, address->host)
         && g_strcmp0 (own->path, address->path) == 0
         && range.end_ns - range.start_ns < BRIEF_RUN_NS;
}

static gboolean
is_in_use (AdwTabPage *page)
{
  PvCaptureTab *tab = PV_CAPTURE_TAB (adw_tab_page_get_child (page));

  return adw_tab_page_get_selected (page) || pv_save_bar_is_busy (pv_capture_tab_get_save_bar (tab))
         || pv_origin_get_status (pv_capture_tab_get_origin (tab))->is_waiting;
}

void
pv_window_close_brief_runs (PvWindow *self, PvCaptureTab *newest)
{
  const PvAddress *address = pv_connection_get_address (get_connection (newest));
  AdwTabPage *last = adw_tab_view_get_page (self->tabs, GTK_WIDGET (newest));
  guint n_brief = 0;

  g_signal_handlers_block_by_func (self->tabs, close_page_cb, self);
  for (int i = adw_tab_view_get_page_position (self->tabs, last); i >= 0; i--)
    {
      AdwTabPage *page = adw_tab_view_get_nth_page (self->tabs, i);

      if (is_brief_run (page, address) && ++n_brief > MAX_BRIEF_RUNS && !is_in_use (page))
        adw_tab_view_close_page (self->tabs, page);
    }
  g_signal_handlers_unblock_by_func (self->tabs, close_page_cb, self);
}

void
pv_window_init_closing (PvWindow *self)
{
  g_signal_connect_swapped (self->tabs, "close-page", G_CALLBACK (close_page_cb), self);
  g_signal_connect (self, "close-request", G_CALLBACK (close_request_cb), NULL);
}
