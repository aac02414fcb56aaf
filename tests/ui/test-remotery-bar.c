/* The controls of a Remotery connection, against the replay server. */
#include "pv-test-window.h"
#include "support/pv-remotery-server.h"
#include "ui/live/pv-choice.h"
#include "ui/origins/pv-live-origin.h"

static PvSnapshot *
get_snapshot (PvWindow *window)
{
  return pv_document_get_snapshot (
      pv_capture_tab_get_document (pv_window_get_capture_tab (window)));
}

static const char *
get_frame_thread (PvWindow *window)
{
  return pv_snapshot_get_property (get_snapshot (window), PV_PROPERTY_FRAME_THREAD);
}

static guint64
count_messages (const PvSnapshot *snapshot)
{
  guint64 n_messages = 0;

  for (guint32 track = 0; track < pv_snapshot_get_n_tracks (snapshot); track++)
    if (pv_snapshot_get_track (snapshot, track)->kind == PV_TRACK_MESSAGES)
      n_messages += pv_snapshot_get_track_size (snapshot, track).n_spans;
  return n_messages;
}

static void
test_controls (void)
{
  PvWindow *window = pv_test_window_new ();
  g_autoptr (PvRemoteryServer) server = pv_remotery_server_new ();
  g_autofree char *address = g_strdup_printf ("127.0.0.1:%u", pv_remotery_server_get_port (server));

  GtkWidget *choice;
  GtkWidget *console;
  guint64 n_messages;

  pv_remotery_server_add_recording (
      server, g_test_get_filename (G_TEST_DIST, "data", "remotery-stream.jsonl", NULL));
  pv_window_take_origin (window, pv_live_origin_new (address));
  PV_WAIT_UNTIL (get_snapshot (window) != NULL
                 && pv_snapshot_get_n_frames (get_snapshot (window)) == 60);
  PV_WAIT_UNTIL (pv_test_find_text (window, "Remotery"));

  choice = pv_test_find_type (window, PV_TYPE_CHOICE);
  pv_test_click_text (choice, get_frame_thread (window));
  pv_test_click_text (choice, "Worker 2");
  PV_WAIT_UNTIL (g_strcmp0 (get_frame_thread (window), "Worker 2") == 0);

  console = gtk_widget_get_next_sibling (choice);
  n_messages = count_messages (get_snapshot (window));
  gtk_widget_grab_focus (console);
  pv_test_focus (window);
  pv_test_type ("wasd 2");
  PV_WAIT_UNTIL (g_str_equal (gtk_editable_get_text (GTK_EDITABLE (console)), "wasd 2"));
  pv_test_press ("Return");
  PV_WAIT_UNTIL (count_messages (get_snapshot (window)) > n_messages);
  g_assert_cmpstr (gtk_editable_get_text (GTK_EDITABLE (console)), ==, "");

  gtk_window_destroy (GTK_WINDOW (window));
  PV_WAIT_UNTIL (pv_remotery_server_get_state (server).n_left
                 == pv_remotery_server_get_state (server).n_clients);
  g_assert_false (pv_remotery_server_get_state (server).is_dead);
}

int
main (int argc, char **argv)
{
  pv_test_app_init (&argc, &argv);
  g_test_add_func ("/remotery-bar/controls", test_controls);
  return pv_test_app_run ();
}
