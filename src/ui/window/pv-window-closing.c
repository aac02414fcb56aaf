/* Asks before a tab or the window takes an unsaved capture with it. */
#include <glib/gi18n.h>

#include "ui/window/pv-window-private.h"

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

void
pv_window_init_closing (PvWindow *self)
{
  g_signal_connect_swapped (self->tabs, "close-page", G_CALLBACK (close_page_cb), self);
  g_signal_connect (self, "close-request", G_CALLBACK (close_request_cb), NULL);
}
