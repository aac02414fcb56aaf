#include "ui/live/pv-remotery-bar.h"

#include <glib/gi18n.h>

#include "ui/live/pv-choice.h"

static void
list_threads (PvChoice *choice, PvConnection *connection)
{
  PvSnapshot *snapshot = pv_connection_get_snapshot (connection);
  const char *frame_thread = pv_snapshot_get_property (snapshot, PV_PROPERTY_FRAME_THREAD);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint32 i = 0; i < pv_snapshot_get_n_threads (snapshot); i++)
    {
      const PvThread *thread = pv_snapshot_get_thread (snapshot, i);

      if (*thread->name != '\0' && (!thread->folded || g_strcmp0 (thread->name, frame_thread) == 0))
        g_ptr_array_add (names, (gpointer) thread->name);
    }
  g_ptr_array_add (names, NULL);
  pv_choice_set_items (choice, (const char *const *) names->pdata,
                       (const char *const *) names->pdata, frame_thread);
}

static void
thread_chosen_cb (PvConnection *connection, const char *name)
{
  pv_connection_request (connection, PV_REQUEST_FRAME_THREAD, name);
}

static void
send_cb (PvConnection *connection, GtkEditable *console)
{
  if (*gtk_editable_get_text (console) == '\0')
    return;

  pv_connection_request (connection, PV_REQUEST_CONSOLE, gtk_editable_get_text (console));
  gtk_editable_set_text (console, "");
}

GtkWidget *
pv_remotery_bar_new (PvConnection *connection)
{
  GtkBox *bar = g_object_new (GTK_TYPE_BOX, "spacing", 18, NULL);
  PvChoice *threads =
      pv_choice_new (_ ("_Frames from"), _ ("The thread whose outermost zones are the frames"));
  GtkWidget *console = g_object_new (GTK_TYPE_ENTRY, "hexpand", TRUE, "placeholder-text",
                                     _ ("Type a line for the program’s console, and press Enter"),
                                     "primary-icon-name", "utilities-terminal-symbolic", NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (console), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Console"), -1);
  gtk_widget_add_css_class (GTK_WIDGET (bar), "live-controls");
  gtk_box_append (bar, GTK_WIDGET (threads));
  gtk_box_append (bar, console);

  g_signal_connect_object (console, "activate", G_CALLBACK (send_cb), connection,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (threads, "chosen", G_CALLBACK (thread_chosen_cb), connection,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (connection, "updated", G_CALLBACK (list_threads), threads,
                           G_CONNECT_SWAPPED);
  list_threads (threads, connection);
  return GTK_WIDGET (bar);
}
