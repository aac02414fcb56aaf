/* This process is the profiled program, and independent-client.py is its viewer. */

#include "instrument/profviewer.h"

#include <gio/gio.h>

#define PYTHON "/usr/bin/python3"

static gboolean
has_websockets (void)
{
  g_autoptr (GSubprocess) python = g_subprocess_new (G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL,
                                                     PYTHON, "-c", "import websockets", NULL);

  return python != NULL && g_subprocess_wait_check (python, NULL, NULL);
}

static void
run_zones (int count)
{
  for (int i = 0; i < count; i++)
    {
      PV_ZONE ("Work");
    }
}

static void
expect_line (GDataInputStream *lines, const char *expected)
{
  g_autofree char *line = g_data_input_stream_read_line (lines, NULL, NULL, NULL);

  g_assert_cmpstr (line, ==, expected);
}

static GSubprocess *
start_client (void)
{
  const char *script = g_test_get_filename (G_TEST_DIST, "instrument/independent-client.py", NULL);
  g_autofree char *port = g_strdup_printf ("%d", profviewer_get_port ());

  return g_subprocess_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL,
                           PYTHON, script, port, NULL);
}

static void
test_counts (void)
{
  g_autoptr (GSubprocess) client = NULL;
  g_autoptr (GDataInputStream) lines = NULL;

  if (!has_websockets ())
    {
      g_test_skip ("python3-websockets is not installed");
      return;
    }

  g_assert_cmpint (profviewer_start (NULL), ==, 0);
  client = start_client ();
  lines = g_data_input_stream_new (g_subprocess_get_stdout_pipe (client));

  expect_line (lines, "connected");
  run_zones (30000);
  PV_FRAME ();

  expect_line (lines, "off");
  run_zones (500);
  g_assert_true (g_output_stream_close (g_subprocess_get_stdin_pipe (client), NULL, NULL));

  expect_line (lines, "on");
  run_zones (7);
  PV_FRAME ();
  profviewer_stop ();

  expect_line (lines, "begins=30007 ends=30007 frames=2 others=0 close=1000");
  g_assert_true (g_subprocess_wait_check (client, NULL, NULL));
}

int
main (int argc, char **argv)
{
  g_setenv ("PROFVIEWER_LISTEN", "127.0.0.1:0", TRUE);
  g_setenv ("PROFVIEWER_TOKEN", "sesame", TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/independent-client/counts", test_counts);
  return g_test_run ();
}
