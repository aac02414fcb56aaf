#include "pv-live-test.h"

GSocket *
pv_test_bind (guint16 *port)
{
  GSocket *socket = g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
  g_autoptr (GSocketAddress) any_port = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_autoptr (GSocketAddress) bound = NULL;

  g_assert_true (g_socket_bind (socket, any_port, TRUE, NULL));
  bound = g_socket_get_local_address (socket, NULL);
  *port = g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound));
  return socket;
}

PvConnection *
pv_test_connect (guint16 port, const PvConnectionOptions *options)
{
  g_autoptr (GError) error = NULL;
  PvConnection *connection =
      pv_connection_new (&(PvAddress){ .host = "127.0.0.1", .port = port }, options, &error);

  g_assert_no_error (error);
  return connection;
}

void
pv_test_wait_for_zones (PvConnection *connection, guint64 n_zones)
{
  while (pv_connection_get_snapshot (connection) == NULL
         || pv_snapshot_count_zones (pv_connection_get_snapshot (connection)) < n_zones)
    {
      g_assert_no_error (pv_connection_get_error (connection));
      g_assert_false (pv_connection_is_finished (connection));
      g_main_context_iteration (NULL, TRUE);
    }
}

PvSnapshot *
pv_test_wait_for_end (PvConnection *connection, PvConnectionState state)
{
  while (!pv_connection_is_finished (connection))
    g_main_context_iteration (NULL, TRUE);

  if (state != PV_CONNECTION_FAILED)
    g_assert_no_error (pv_connection_get_error (connection));
  g_assert_cmpint (pv_connection_get_state (connection), ==, state);
  return pv_connection_get_snapshot (connection);
}

PvSnapshot *
pv_test_wait_for_failure (PvConnection *connection, PvLiveError code)
{
  PvSnapshot *snapshot = pv_test_wait_for_end (connection, PV_CONNECTION_FAILED);
  g_autofree char *address = pv_address_to_string (pv_connection_get_address (connection));

  g_assert_error (pv_connection_get_error (connection), PV_LIVE_ERROR, (int) code);
  g_assert_nonnull (strstr (pv_connection_get_error (connection)->message, address));
  return snapshot;
}
