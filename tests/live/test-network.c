/* Ways to reach a program, and to wait for one, against a server in the test's main context. */

#include <libsoup/soup.h>

#include "live/pv-protocol.h"
#include "pv-live-test.h"
#include "support/pv-scratch.h"
#include "support/pv-stream-writer.h"

#define VERSION "{\"product\":\"profviewer\"}"
#define ZONES_PER_FRAME 2

typedef struct
{
  SoupServer *soup;
  SoupWebsocketConnection *viewer;
  guint n_frames;
  guint n_requests;
  guint16 port;
} Server;

/* Every proxy variable names it, and it never answers. */
static GSocket *proxy;

static void
version_cb (G_GNUC_UNUSED SoupServer *soup, SoupServerMessage *message,
            G_GNUC_UNUSED const char *path, G_GNUC_UNUSED GHashTable *query, gpointer data)
{
  Server *self = data;

  self->n_requests++;
  soup_server_message_set_status (message, SOUP_STATUS_OK, NULL);
  soup_server_message_set_response (message, "application/json", SOUP_MEMORY_STATIC, VERSION,
                                    strlen (VERSION));
}

static void
stream_cb (G_GNUC_UNUSED SoupServer *soup, G_GNUC_UNUSED SoupServerMessage *message,
           G_GNUC_UNUSED const char *path, SoupWebsocketConnection *viewer, gpointer data)
{
  Server *self = data;
  g_autoptr (GByteArray) stream = pv_stream_new ();

  self->n_requests++;
  g_set_object (&self->viewer, viewer);
  pv_stream_put_frames (stream, 0, self->n_frames);
  soup_websocket_connection_send_binary (viewer, stream->data, stream->len);
}

static Server *
server_new (guint n_frames, GTlsCertificate *certificate)
{
  Server *self = g_new0 (Server, 1);

  self->n_frames = n_frames;
  self->soup = soup_server_new ("tls-certificate", certificate, NULL);
  soup_server_add_handler (self->soup, "/json/version", version_cb, self, NULL);
  soup_server_add_websocket_handler (self->soup, "/stream", NULL, NULL, stream_cb, self, NULL);
  return self;
}

static gboolean
server_listen (Server *self, const char *ip)
{
  g_autoptr (GSocketAddress) address = g_inet_socket_address_new_from_string (ip, 0);
  gboolean is_secure = soup_server_get_tls_certificate (self->soup) != NULL;
  g_autoslist (GUri) uris = NULL;

  if (!soup_server_listen (self->soup, address, is_secure ? SOUP_SERVER_LISTEN_HTTPS : 0, NULL))
    return FALSE;

  uris = soup_server_get_uris (self->soup);
  self->port = (guint16) g_uri_get_port (uris->data);
  return TRUE;
}

static void
server_free (Server *self)
{
  soup_server_disconnect (self->soup);
  g_clear_object (&self->viewer);
  g_object_unref (self->soup);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Server, server_free)

static PvConnection *
connect_to (const char *host, const Server *server)
{
  g_autofree char *text = g_strdup_printf ("%s:%u", host, server->port);
  g_autoptr (PvAddress) address = pv_address_parse (text, NULL);

  return pv_connection_new (address, &(PvConnectionOptions){ .silence_seconds = 60 }, NULL);
}

static void
assert_receives (PvConnection *connection, const Server *server)
{
  guint64 n_zones = (guint64) server->n_frames * ZONES_PER_FRAME;
  PvSnapshot *snapshot;

  pv_test_wait_for_zones (connection, n_zones);
  pv_connection_stop (connection);
  snapshot = pv_test_wait_for_end (connection, PV_CONNECTION_DISCONNECTED);
  g_assert_cmpuint (pv_snapshot_count_zones (snapshot), ==, n_zones);
  g_assert_cmpint (g_socket_condition_check (proxy, G_IO_IN), ==, 0);
}

static void
assert_reaches (const char *host, const Server *server)
{
  g_autoptr (PvConnection) connection = connect_to (host, server);

  assert_receives (connection, server);
}

static void
test_ipv6 (void)
{
  g_autoptr (Server) server = server_new (5, NULL);

  if (server_listen (server, "::1"))
    assert_reaches ("[::1]", server);
  else
    g_test_skip ("This machine has no IPv6 loopback");
}

static void
test_names_bypass_proxy (void)
{
  static const char *const hosts[] = {
    "127.0.0.1", "localhost", "LocalHost", "localhost.", "game.localhost", "http://localhost", ""
  };
  g_autoptr (Server) server = server_new (5, NULL);

  g_assert_true (server_listen (server, "127.0.0.1"));
  for (gsize i = 0; i < G_N_ELEMENTS (hosts); i++)
    assert_reaches (hosts[i], server);
}

static void
make_certificate (const char *certificate_path, const char *key_path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GSubprocess) openssl = g_subprocess_new (
      G_SUBPROCESS_FLAGS_STDERR_SILENCE, &error, "openssl", "req", "-x509", "-newkey", "ec",
      "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-days", "1", "-subj", "/CN=localhost",
      "-addext", "subjectAltName=DNS:localhost", "-out", certificate_path, "-keyout", key_path,
      NULL);

  g_assert_no_error (error);
  g_assert_true (g_subprocess_wait_check (openssl, NULL, NULL));
}

static void
assert_untrusted (const char *host, const Server *server)
{
  g_autoptr (PvConnection) connection = connect_to (host, server);

  g_assert_null (pv_test_wait_for_failure (connection, PV_LIVE_ERROR_UNTRUSTED));
  g_assert_cmpuint (server->n_requests, ==, 0);
}

static void
test_tls (void)
{
  g_autofree char *openssl = g_find_program_in_path ("openssl");
  g_autofree char *certificate_path = pv_test_dup_scratch_path ("certificate.pem");
  g_autofree char *key_path = pv_test_dup_scratch_path ("key.pem");
  g_autoptr (GTlsCertificate) certificate = NULL;
  g_autoptr (GTlsDatabase) trusted = NULL;
  g_autoptr (Server) server = NULL;

  if (openssl == NULL)
    {
      g_test_skip ("openssl is not installed");
      return;
    }

  make_certificate (certificate_path, key_path);
  certificate = g_tls_certificate_new_from_files (certificate_path, key_path, NULL);
  server = server_new (5, certificate);
  g_assert_true (server_listen (server, "127.0.0.1"));
  assert_untrusted ("wss://localhost", server);

  trusted = g_tls_file_database_new (certificate_path, NULL);
  g_tls_backend_set_default_database (g_tls_backend_get_default (), trusted);
  assert_untrusted ("wss://127.0.0.1", server);
  assert_reaches ("wss://localhost", server);
  g_tls_backend_set_default_database (g_tls_backend_get_default (), NULL);
}

static void
test_several_at_once (void)
{
  Server *servers[4];
  PvConnection *connections[G_N_ELEMENTS (servers)];

  for (guint i = 0; i < G_N_ELEMENTS (servers); i++)
    {
      servers[i] = server_new (3 + i, NULL);
      g_assert_true (server_listen (servers[i], "127.0.0.1"));
      connections[i] = connect_to ("127.0.0.1", servers[i]);
    }
  for (guint i = 0; i < G_N_ELEMENTS (servers); i++)
    pv_test_wait_for_zones (connections[i], 1);

  /* Stopping one leaves the next ones live, which assert_receives() needs. */
  for (guint i = 0; i < G_N_ELEMENTS (servers); i++)
    {
      g_assert_cmpint (pv_connection_get_state (connections[i]), ==, PV_CONNECTION_LIVE);
      assert_receives (connections[i], servers[i]);
      g_object_unref (connections[i]);
      server_free (servers[i]);
    }
}

/* Fails on a bare connection. A NULL reply resets, since the request is left unread. */
static void
answer_badly (GSocket *listener, const char *reply)
{
  g_autoptr (GSocket) peer = g_socket_accept (listener, NULL, NULL);
  char request[512];

  g_assert_cmpint (g_socket_receive (peer, request, reply != NULL ? sizeof request : 4, NULL, NULL),
                   >=, 4);
  g_assert_cmpmem (request, 4, "GET ", 4);
  if (reply != NULL)
    g_socket_send (peer, reply, strlen (reply), NULL, NULL);
}

static void
test_waits_for_restart (void)
{
  g_autoptr (Server) server = server_new (5, NULL);
  g_autoptr (GSocket) listener = pv_test_bind (&server->port);
  g_autoptr (PvConnection) waiting = pv_test_connect (
      server->port, &(PvConnectionOptions){ .protocol = "profviewer", .waits_for_program = TRUE });
  g_autoptr (PvConnection) impatient =
      pv_test_connect (server->port, &(PvConnectionOptions){ .retry_seconds = 0.3 });

  pv_test_wait_for_failure (impatient, PV_LIVE_ERROR_REFUSED);
  g_assert_true (g_socket_listen (listener, NULL));
  answer_badly (listener, NULL);
  answer_badly (listener, "HTTP/1.");
  answer_badly (listener, "HTTP/1.1 503 Starting\r\n\r\n");
  g_assert_cmpint (pv_connection_get_state (waiting), ==, PV_CONNECTION_CONNECTING);

  g_assert_true (soup_server_listen_socket (server->soup, listener, 0, NULL));
  assert_receives (waiting, server);
}

static void
test_waiting_ends_on_denial (void)
{
  guint16 port;
  g_autoptr (GSocket) listener = pv_test_bind (&port);
  g_autoptr (PvConnection) connection = pv_test_connect (
      port, &(PvConnectionOptions){ .protocol = "profviewer", .waits_for_program = TRUE });

  g_assert_true (g_socket_listen (listener, NULL));
  answer_badly (listener, "HTTP/1.1 401 Unauthorized\r\n\r\n");
  pv_test_wait_for_failure (connection, PV_LIVE_ERROR_UNAUTHORIZED);
}

static void
test_stop_all (void)
{
  guint16 closed_port;
  g_autoptr (GSocket) closed = pv_test_bind (&closed_port);
  g_autoptr (Server) server = server_new (5, NULL);
  g_autoptr (PvConnection) live = NULL;
  g_autoptr (PvConnection) waiting =
      pv_test_connect (closed_port, &(PvConnectionOptions){ .waits_for_program = TRUE });

  g_assert_true (server_listen (server, "127.0.0.1"));
  live = connect_to ("127.0.0.1", server);
  pv_test_wait_for_zones (live, 1);
  g_assert_true (pv_connection_stop_all (60));

  while (g_main_context_iteration (NULL, FALSE))
    continue;
  g_assert_cmpint (pv_connection_get_state (live), ==, PV_CONNECTION_DISCONNECTED);
  g_assert_cmpint (pv_connection_get_state (waiting), ==, PV_CONNECTION_DISCONNECTED);
}

/* test-connection.c provokes each of these failures. */
static void
test_messages_differ (void)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (int code = PV_LIVE_ERROR_REFUSED; code <= PV_LIVE_ERROR_UNTRUSTED; code++)
    {
      g_autoptr (GError) error = pv_live_error_new ((PvLiveError) code, "game:1", NULL);

      g_assert_nonnull (strstr (error->message, "game:1"));
      g_assert_true (g_hash_table_add (seen, g_strdup (error->message)));
      g_assert_true (g_hash_table_add (seen, g_strdup (pv_live_error_get_title (error))));
    }
}

static void
test_usual_ports (void)
{
  static const struct
  {
    const char *protocol;
    const char *text;
    guint16 port;
  } cases[] = {
    { NULL, "game", 19190 },        { "auto", "game", 19190 },
    { "remotery", "[::1]", 17815 }, { "microprofile", "game", 1338 },
    { "devtools", "game", 9222 },   { "devtools", "game:19190", 19190 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (PvAddress) address = pv_address_parse_with_port (
          cases[i].text, pv_protocol_get_usual_port (cases[i].protocol), NULL);

      g_assert_cmpuint (address->port, ==, cases[i].port);
    }
}

static void
set_up_proxy (void)
{
  static const char *const variables[] = { "http_proxy", "https_proxy", "all_proxy" };
  g_autofree char *url = NULL;
  guint16 port;

  proxy = pv_test_bind (&port);
  g_socket_listen (proxy, NULL);
  url = g_strdup_printf ("http://127.0.0.1:%u", port);
  for (gsize i = 0; i < G_N_ELEMENTS (variables); i++)
    g_setenv (variables[i], url, TRUE);
  g_unsetenv ("no_proxy");
  g_unsetenv ("NO_PROXY");
  g_setenv ("GIO_USE_PROXY_RESOLVER", "libproxy", TRUE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  set_up_proxy ();
  g_test_add_func ("/network/ipv6", test_ipv6);
  g_test_add_func ("/network/names-bypass-proxy", test_names_bypass_proxy);
  g_test_add_func ("/network/several-at-once", test_several_at_once);
  g_test_add_func ("/network/waits-for-restart", test_waits_for_restart);
  g_test_add_func ("/network/waiting-ends-on-denial", test_waiting_ends_on_denial);
  g_test_add_func ("/network/stop-all", test_stop_all);
  g_test_add_func ("/network/messages-differ", test_messages_differ);
  g_test_add_func ("/network/usual-ports", test_usual_ports);
  g_test_add_func ("/network/tls", test_tls);
  return g_test_run ();
}
