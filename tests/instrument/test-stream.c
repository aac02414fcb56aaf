#include "pv-test-viewer.h"

#include <profviewer.h>
#include <unistd.h>

enum
{
  BURST = 100000
};

static int
start (size_t ring_bytes)
{
  ProfviewerOptions options = PROFVIEWER_OPTIONS_INIT;

  options.listen = "127.0.0.1:0";
  options.ring_bytes = ring_bytes;
  g_assert_cmpint (profviewer_start (&options), ==, 0);
  g_assert_cmpint (profviewer_start (&options), ==, -EALREADY);
  return pv_test_viewer_connect ();
}

static void
test_events (void)
{
  g_autoptr (PvTestStream) stream = NULL;
  gint64 before_us, after_us;
  int fd;

  PV_THREAD_NAME ("Early");
  PV_ZONE_BEGIN ("Unseen");
  fd = start (0);
  PV_FRAME ();
  {
    PV_ZONE ("A");
    PV_ZONE ("B");
    PV_COUNTER ("n", 2.5);
    PV_MESSAGE ("more than one word");
    PV_MESSAGE ("");
    PV_FRAME ();
    g_usleep (150000);
    before_us = g_get_monotonic_time ();
  }
  after_us = g_get_monotonic_time ();
  PV_ZONE_END ();

  stream = pv_test_viewer_finish (fd);
  g_assert_cmpstr (stream->outline->str, ==, "|A(B(n=2.5'more than one word'''|))");
  g_assert_nonnull (strstr (stream->thread_names->str, "<Early>"));
  g_assert_cmpint (stream->last_end_ns / 1000, >=, before_us - 100);
  g_assert_cmpint (stream->last_end_ns / 1000, <=, after_us + 100);
}

static void
test_late_viewer (void)
{
  g_autoptr (PvTestStream) stream = NULL;
  int fd = start (0);

  PV_ZONE_BEGIN ("Outer");
  PV_ZONE_BEGIN ("Inner");
  close (fd);

  /* A whole collection lies between two introductions. */
  close (pv_test_viewer_connect ());
  close (pv_test_viewer_connect ());
  fd = pv_test_viewer_connect ();
  PV_ZONE_END ();
  PV_ZONE_END ();
  stream = pv_test_viewer_finish (fd);
  g_assert_cmpstr (stream->outline->str, ==, "Outer(Inner())");
}

static void
test_restart (void)
{
  g_autoptr (PvTestStream) stream = NULL;
  int fd = start (0);

  PV_ZONE_BEGIN ("Kept");
  pv_test_stream_free (pv_test_viewer_finish (fd));
  g_assert_cmpint (profviewer_get_port (), ==, 0);
  PV_ZONE_BEGIN ("Unseen");
  fd = start (0);
  PV_ZONE_END ();
  PV_FRAME ();
  PV_ZONE_END ();
  stream = pv_test_viewer_finish (fd);
  g_assert_cmpstr (stream->outline->str, ==, "Kept(|)");
}

/* Leaves its outermost zone open. */
static gpointer
burst (gpointer data G_GNUC_UNUSED)
{
  PV_ZONE_BEGIN ("Burst");
  PV_THREAD_NAME ("Worker");
  for (int i = 0; i < BURST / 2; i++)
    {
      PV_ZONE ("Parent");
      PV_ZONE ("Child");
    }
  return NULL;
}

static void
test_burst (gconstpointer ring_bytes)
{
  g_autoptr (PvTestStream) stream = NULL;
  int fd = start (GPOINTER_TO_SIZE (ring_bytes));
  GThread *threads[4];

  for (int i = 0; i < 4; i++)
    threads[i] = g_thread_new (NULL, burst, NULL);
  for (int i = 0; i < 4; i++)
    g_thread_join (threads[i]);

  stream = pv_test_viewer_finish (fd);
  g_assert_cmpuint (stream->n_zones + stream->n_dropped, ==, 4 * (BURST + 1));
  g_assert_cmpint (stream->n_dropped > 0, ==, ring_bytes != NULL);
  g_assert_cmpuint (stream->n_open, ==, 0);
  g_assert_cmpuint (stream->n_ended_threads, ==, 4);
  g_assert_nonnull (strstr (stream->thread_names->str, "<Worker>"));
}

static void
test_depth (void)
{
  g_autoptr (PvTestStream) stream = NULL;
  int fd = start (0);

  for (int i = 0; i < PV_WIRE_MAX_DEPTH + 10; i++)
    PV_ZONE_BEGIN ("Deep");
  for (int i = 0; i < PV_WIRE_MAX_DEPTH + 20; i++)
    PV_ZONE_END ();
  stream = pv_test_viewer_finish (fd);
  g_assert_cmpuint (stream->n_zones, ==, PV_WIRE_MAX_DEPTH);
  g_assert_cmpuint (stream->n_dropped, ==, 0);
}

static gpointer
nap (gpointer data G_GNUC_UNUSED)
{
  for (int i = 0; i < 20; i++)
    {
      PV_ZONE_BEGIN ("Awake");
      PV_ZONE_END ();
      g_usleep (3000);
    }
  return NULL;
}

static void
test_runs (gconstpointer scheduling)
{
  g_autoptr (PvTestStream) stream = NULL;
  int fd;

  g_setenv ("PROFVIEWER_SCHEDULING", scheduling, TRUE);
  fd = start (0);
  g_thread_join (g_thread_new (NULL, nap, NULL));
  stream = pv_test_viewer_finish (fd);
  g_unsetenv ("PROFVIEWER_SCHEDULING");

  g_assert_cmpint (stream->refusal == PV_WIRE_REFUSAL_DISABLED, ==,
                   g_str_equal (scheduling, "edges"));
  if (stream->method == PV_WIRE_METHOD_SWITCHES)
    g_assert_cmpuint (stream->n_runs[PV_WIRE_RUN_WAITING], >=, 15);
  else
    g_assert_cmpuint (stream->n_runs[PV_WIRE_RUN_UNKNOWN], >=, 20);
  g_test_message ("method %d", stream->method);
}

static void
test_stalled_viewer (void)
{
  int fd = start (0);

  g_thread_join (g_thread_new (NULL, burst, NULL));
  profviewer_stop ();
  g_assert_cmpint (profviewer_get_port (), ==, 0);
  close (fd);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_unsetenv ("PROFVIEWER_LISTEN");
  g_unsetenv ("PROFVIEWER_WAIT");
  g_test_add_func ("/stream/events", test_events);
  g_test_add_func ("/stream/late-viewer", test_late_viewer);
  g_test_add_func ("/stream/restart", test_restart);
  g_test_add_data_func ("/stream/burst", NULL, test_burst);
  g_test_add_data_func ("/stream/drops", GSIZE_TO_POINTER (1), test_burst);
  g_test_add_func ("/stream/depth", test_depth);
  g_test_add_data_func ("/stream/runs/default", "", test_runs);
  g_test_add_data_func ("/stream/runs/edges", "edges", test_runs);
  g_test_add_func ("/stream/stalled-viewer", test_stalled_viewer);
  return g_test_run ();
}
