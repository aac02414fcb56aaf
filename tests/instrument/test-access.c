/* Who is let in, asked of the running library. */

#include "instrument/profviewer.h"
#include "wire/pv-wire.h"

#include <errno.h>
#include <gio/gio.h>

#define LOCAL "Host: localhost\r\n"
#define FOREIGN "Host: devkit.example\r\n"
#define ORIGIN "Origin: http://page.example\r\n"
#define TOKEN "Authorization: Bearer sesame\r\n"
#define UPGRADE                                                                                    \
  "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"                                            \
  "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"

static int
start (const char *address, const char *token)
{
  ProfviewerOptions options = PROFVIEWER_OPTIONS_INIT;

  options.listen = address;
  options.token = token;
  return profviewer_start (&options);
}

/* Gives at most SIZE bytes of the reply. */
static char *
fetch (const char *target, const char *headers, gsize size)
{
  g_autofree char *request = g_strdup_printf ("GET %s HTTP/1.1\r\n%s\r\n", target, headers);
  g_autoptr (GSocketAddress) address =
      g_inet_socket_address_new_from_string ("127.0.0.1", (guint) profviewer_get_port ());
  g_autoptr (GSocket) socket = g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
  g_autoptr (GSocketConnection) connection = NULL;
  char *reply = g_malloc0 (size + 1);

  g_assert_true (g_socket_connect (socket, address, NULL, NULL));
  g_assert_cmpint (g_socket_send (socket, request, strlen (request), NULL, NULL), >, 0);
  connection = g_socket_connection_factory_create_connection (socket);
  g_assert_true (g_input_stream_read_all (g_io_stream_get_input_stream (G_IO_STREAM (connection)),
                                          reply, size, NULL, NULL, NULL));
  return reply;
}

static gint64
get_status (const char *target, const char *headers)
{
  g_autofree char *reply = fetch (target, headers, strlen ("HTTP/1.1 200"));

  return g_ascii_strtoll (reply + strlen ("HTTP/1.1 "), NULL, 10);
}

static void
assert_token_is_needed (void)
{
  g_autofree char *version = fetch ("/json/version", LOCAL, 4096);
  g_autofree char *capture = fetch ("/capture?frames=1", LOCAL TOKEN, 4096);

  g_assert_cmpstr (strchr (version, '{'), ==,
                   "{\"product\": \"profviewer\", \"protocol\": 1, \"token_required\": true}\n");
  g_assert_nonnull (strstr (capture, "\r\n\r\n" PV_WIRE_MAGIC));
  g_assert_cmpint (get_status ("/capture", LOCAL), ==, 401);
  g_assert_cmpint (get_status ("/stream", LOCAL UPGRADE), ==, 401);
  g_assert_cmpint (get_status ("/stream", LOCAL UPGRADE "Authorization: Bearer x\r\n"), ==, 401);
  g_assert_cmpint (get_status ("/stream", LOCAL UPGRADE TOKEN), ==, 101);
  g_assert_cmpint (get_status ("/stream", LOCAL UPGRADE TOKEN ORIGIN), ==, 403);
}

static void
test_loopback (void)
{
  g_assert_cmpint (start ("127.0.0.1:0", "sesame"), ==, 0);
  g_assert_cmpint (start ("127.0.0.1:0", NULL), ==, -EALREADY);
  assert_token_is_needed ();
  g_assert_cmpint (get_status ("/capture", FOREIGN TOKEN), ==, 403);
  profviewer_stop ();

  g_assert_cmpint (start ("127.0.0.1:0", NULL), ==, 0);
  g_assert_cmpint (get_status ("/capture", LOCAL), ==, 200);
  g_assert_cmpint (get_status ("/capture", LOCAL ORIGIN), ==, 403);
  profviewer_stop ();
}

static void
check_exposed (void)
{
  g_assert_cmpint (start ("0.0.0.0:0", NULL), ==, -EACCES);
  g_assert_cmpint (start ("[::]:0", ""), ==, -EACCES);
  g_assert_cmpint (profviewer_get_port (), ==, 0);

  g_assert_cmpint (start ("0.0.0.0:0", "sesame"), ==, 0);
  assert_token_is_needed ();
  g_assert_cmpint (get_status ("/capture", FOREIGN), ==, 401);
  g_assert_cmpint (get_status ("/capture", FOREIGN TOKEN), ==, 200);
  profviewer_stop ();
}

/* Runs COMMAND in a network of its own, which holds only loopback. */
static gboolean
run_isolated (const char *command, char **messages)
{
  g_autofree char *script = g_strconcat ("PATH=$PATH:/sbin; ip link set lo up && ", command, NULL);
  const char *argv[] = { "unshare", "-rn", "sh", "-c", script, NULL };
  int status;

  return g_spawn_sync (NULL, (char **) argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, messages,
                       &status, NULL)
         && g_spawn_check_wait_status (status, NULL);
}

static void
test_exposed (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *quoted = g_shell_quote (program);
  g_autofree char *command = g_strconcat (quoted, " --isolated", NULL);
  g_autofree char *messages = NULL;

  if (!run_isolated ("true", NULL))
    g_test_skip ("Network namespaces are not available");
  else if (!run_isolated (command, &messages))
    g_test_fail_printf ("%s", messages);
  else
    g_assert_nonnull (strstr (messages, "PROFVIEWER_TOKEN"));
}

int
main (int argc, char **argv)
{
  g_unsetenv ("PROFVIEWER_LISTEN");
  g_unsetenv ("PROFVIEWER_TOKEN");
  if (g_strcmp0 (argv[1], "--isolated") == 0)
    {
      check_exposed ();
      return 0;
    }

  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/access/loopback", test_loopback);
  g_test_add_func ("/access/exposed", test_exposed);
  return g_test_run ();
}
