/* How the library gets on with other processes. */

#include "instrument/pvi-listener.h"
#include "pv-test-viewer.h"

#include <profviewer.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_FD 256

static int
count_sockets_on_port (int port)
{
  int n_sockets = 0;

  for (int fd = 0; fd < MAX_FD; fd++)
    {
      PviAddress address = { 0 };
      socklen_t size = sizeof address;

      if (getsockname (fd, &address.any, &size) == 0 && address.any.sa_family == AF_INET)
        n_sockets += pvi_address_get_port (&address) == port;
    }
  return n_sockets;
}

static void
test_fork (void)
{
  ProfviewerOptions options = PROFVIEWER_OPTIONS_INIT;
  g_autoptr (PvTestStream) stream = NULL;
  int fd, port, status;
  pid_t child;

  options.listen = "127.0.0.1:0";
  g_assert_cmpint (profviewer_start (&options), ==, 0);
  port = profviewer_get_port ();
  fd = pv_test_viewer_connect ();
  g_assert_cmpint (count_sockets_on_port (port), ==, 2);

  PV_ZONE_BEGIN ("Parent");
  child = fork ();
  PV_ZONE_END ();
  if (child == 0)
    {
      PV_MESSAGE ("child");
      _exit (count_sockets_on_port (port));
    }

  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  g_assert_cmpint (status, ==, 0);
  stream = pv_test_viewer_finish (fd);
  g_assert_cmpstr (stream->outline->str, ==, "Parent()");
}

/* Otherwise the user would connect to whichever program has the default port. */
static void
test_next_port (void)
{
  if (g_test_subprocess ())
    {
      PviAddress taken;
      int fd = pvi_listen (NULL, &taken);

      g_assert_cmpint (fd, >=, 0);
      g_assert_cmpint (profviewer_start (NULL), ==, 0);
      g_assert_cmpint (profviewer_get_port (), >, PV_WIRE_DEFAULT_PORT);
      g_assert_cmpint (profviewer_get_port (), !=, pvi_address_get_port (&taken));
      profviewer_stop ();
      close (fd);
      return;
    }

  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_test_trap_assert_passed ();
  g_test_trap_assert_stderr ("profviewer: port 19190 is taken; listening on 127.0.0.1:19*\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_unsetenv ("PROFVIEWER_LISTEN");
  g_unsetenv ("PROFVIEWER_WAIT");
  g_test_add_func ("/process/fork", test_fork);
  g_test_add_func ("/process/next-port", test_next_port);
  return g_test_run ();
}
