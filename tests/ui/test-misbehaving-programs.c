/* The window against servers that stall, never finish a message, or keep hanging up. */
#include "pv-test-window.h"
#include "support/pv-census.h"
#include "support/pv-faulty-server.h"
#include "ui/origins/pv-live-origin.h"
#include "ui/window/pv-window-private.h"

#define MAX_QUICK_ENDS 10

static PvOrigin *
connect_to (PvWindow *window, PvFaultyServer *server)
{
  PvOrigin *origin = pv_live_origin_new (pv_faulty_server_get_address (server));

  pv_window_take_origin (window, origin);
  return origin;
}

static void
click (GtkWidget *widget)
{
  PV_WAIT_UNTIL (gtk_widget_get_mapped (widget) && gtk_widget_get_width (widget) > 0);
  pv_test_click_at (widget, gtk_widget_get_width (widget) / 2.0,
                    gtk_widget_get_height (widget) / 2.0);
}

static void
test_cancel (void)
{
  static const PvFault faults[] = { PV_FAULT_FULL_QUEUE, PV_FAULT_STALL_IN_HEAD,
                                    PV_FAULT_STALL_BEFORE_FIRST };
  PvWindow *window = pv_test_window_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (faults); i++)
    {
      g_autoptr (PvFaultyServer) server = pv_faulty_server_new (PV_PEER_PROFVIEWER, faults[i]);
      g_autoptr (PvConnection) connection = g_object_ref (
          pv_live_origin_get_connection (PV_LIVE_ORIGIN (connect_to (window, server))));

      PV_WAIT_UNTIL (pv_faulty_server_count_faults (server) > 0);
      pv_test_click_text (pv_window_get_capture_tab (window), "Cancel");
      PV_WAIT_UNTIL (pv_window_get_capture_tab (window) == NULL);
      PV_WAIT_UNTIL (pv_connection_is_finished (connection));
      g_assert_cmpint (pv_connection_get_state (connection), ==, PV_CONNECTION_DISCONNECTED);
    }
  gtk_window_destroy (GTK_WINDOW (window));
}

static void
check_disconnect (PvPeer peer, PvFault fault)
{
  PvWindow *window = pv_test_window_new ();
  g_autoptr (PvFaultyServer) server = pv_faulty_server_new (peer, fault);
  PvOrigin *origin = connect_to (window, server);
  PvDocument *document = pv_origin_get_document (origin);

  PV_WAIT_UNTIL (pv_faulty_server_count_faults (server) > 0);
  PV_WAIT_UNTIL (pv_origin_get_status (origin)->state == PV_ORIGIN_LIVE);
  click (GTK_WIDGET (window->pause_button));
  PV_WAIT_UNTIL (pv_document_get_paused (document));

  click (gtk_widget_get_last_child (window->live_controls));
  PV_WAIT_UNTIL (pv_test_find_text (window, "Disconnected"));
  g_assert_cmpuint (pv_snapshot_count_zones (pv_document_get_newest_snapshot (document)), >, 0);
  gtk_window_destroy (GTK_WINDOW (window));
}

static void
test_disconnect (gconstpointer data)
{
  PvFault fault = GPOINTER_TO_INT (data);

  for (PvPeer peer = PV_PEER_PROFVIEWER; peer < PV_PEER_DOWNLOAD; peer++)
    if (peer == PV_PEER_REMOTERY || g_test_slow ())
      check_disconnect (peer, fault);
}

static void
count_cb (guint *count)
{
  (*count)++;
}

static void
test_reconnects (void)
{
  guint n_wanted = g_test_slow () ? 200 : 20;
  g_autoptr (PvFaultyServer) server = pv_faulty_server_new (PV_PEER_PROFVIEWER, PV_FAULT_NONE);
  guint n_descriptors = 0;

  for (guint n_runs = 0; n_runs < n_wanted;)
    {
      PvWindow *window = pv_test_window_new ();
      guint n_before = n_runs;

      g_signal_connect_swapped (window->tabs, "page-attached", G_CALLBACK (count_cb), &n_runs);
      if (n_descriptors == 0)
        n_descriptors = pv_test_count_descriptors ();
      connect_to (window, server);
      PV_WAIT_UNTIL (pv_test_find_text (window, "The Program Keeps Restarting"));
      g_assert_cmpuint (n_runs - n_before, >=, MAX_QUICK_ENDS);
      g_assert_cmpint (adw_tab_view_get_n_pages (window->tabs), ==, n_runs - n_before);
      g_assert_nonnull (pv_test_find_text (window, "Reconnect"));

      gtk_window_destroy (GTK_WINDOW (window));
      PV_WAIT_UNTIL (pv_test_count_descriptors () <= n_descriptors);
    }
}

int
main (int argc, char **argv)
{
  pv_test_app_init (&argc, &argv);
  g_test_add_func ("/misbehaving/cancel", test_cancel);
  g_test_add_data_func ("/misbehaving/disconnect/stall", GINT_TO_POINTER (PV_FAULT_STALL_IN_SECOND),
                        test_disconnect);
  g_test_add_data_func ("/misbehaving/disconnect/endless", GINT_TO_POINTER (PV_FAULT_ENDLESS),
                        test_disconnect);
  g_test_add_func ("/misbehaving/reconnects", test_reconnects);
  return pv_test_app_run ();
}
