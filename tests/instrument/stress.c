/* Threads come and go, profiling is switched and viewers connect and vanish, all at once. Meant for
 * ThreadSanitizer, which cannot see GLib's locks, so it uses those of pthreads. */

#include "pv-test-viewer.h"

#include <profviewer.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <unistd.h>

enum
{
  N_STARTS = 2,
  N_RESTARTS = 10,
  N_SPAWNERS = 3,
  N_GENERATIONS = 12,
  N_STEPS = 300,
  N_BURST_ZONES = 3000,
  MIN_DISTURBANCES = 4,
};

typedef struct
{
  /* Keeps switches apart from beginnings, which makes the count exact but would hide a race. */
  gboolean takes_turns;
  gboolean overflows;
} Scenario;

typedef struct
{
  const Scenario *scenario;
  pthread_mutex_t turn;
  atomic_uint phase; /* modulo 4: on, going off, off, going on */
  atomic_uint n_on, n_off, n_unsure, n_visits;
  atomic_bool done;
} Run;

static void
take_turn (Run *run)
{
  if (run->scenario->takes_turns)
    pthread_mutex_lock (&run->turn);
}

static void
end_turn (Run *run)
{
  if (run->scenario->takes_turns)
    pthread_mutex_unlock (&run->turn);
}

static void
begin_zone (Run *run)
{
  static const char *const names[] = { "Red", "Green", "Blue" };
  static ProfviewerSite dynamic_site = { .size = sizeof dynamic_site, .name = "" };
  guint phase;

  take_turn (run);
  phase = run->phase;
  if (phase / 4 % 2 == 0)
    PV_ZONE_BEGIN ("Work");
  else
    profviewer_zone_begin_dynamic (&dynamic_site, names[phase / 8 % G_N_ELEMENTS (names)]);
  if (phase != run->phase || phase % 2 == 1)
    atomic_fetch_add_explicit (&run->n_unsure, 1, memory_order_relaxed);
  else
    atomic_fetch_add_explicit (phase % 4 == 0 ? &run->n_on : &run->n_off, 1, memory_order_relaxed);
  end_turn (run);
}

static void *
work (void *data)
{
  Run *run = data;

  PV_THREAD_NAME ("Worker");
  for (int i = 0; i < N_STEPS; i++)
    {
      begin_zone (run);
      begin_zone (run);
      if (i % 50 == 0)
        {
          PV_THREAD_NAME ("Busy worker");
          g_usleep (500); /* invites a switch inside the zones */
        }
      PV_ZONE_END ();
      PV_ZONE_END ();

      /* A dropped zone and a dropped counter are reported alike. */
      if (i % 50 == 0 && !run->scenario->overflows)
        {
          PV_EVENT ("Event", 1);
          PV_COUNTER ("Step", i);
          PV_MESSAGE ("Still here");
          PV_FRAME ();
        }
    }

  for (int i = 0; run->scenario->overflows && i < N_BURST_ZONES; i++)
    {
      begin_zone (run);
      PV_ZONE_END ();
    }

  begin_zone (run); /* left open at the thread's exit */
  return NULL;
}

static pthread_t
start_thread (void *(*function) (void *), Run *run)
{
  pthread_t thread;

  g_assert_cmpint (pthread_create (&thread, NULL, function, run), ==, 0);
  return thread;
}

static void *
spawn (void *run)
{
  for (int i = 0; i < N_GENERATIONS; i++)
    pthread_join (start_thread (work, run), NULL);
  return NULL;
}

static void
set_enabled (Run *run, gboolean enabled)
{
  take_turn (run);
  run->phase++;
  profviewer_set_enabled (enabled);
  run->phase++;
  end_turn (run);
}

static void *
toggle (void *data)
{
  Run *run = data;

  for (int i = 0; !run->done || i < MIN_DISTURBANCES; i++)
    {
      set_enabled (run, FALSE);
      profviewer_set_group_enabled ("Unused", i % 2);
      g_usleep (400);
      set_enabled (run, TRUE);
      g_usleep (1200);
    }
  return NULL;
}

/* The library's thread then switches a group while the toggler does. */
static void
send_command (int fd)
{
  static const char command[] = "{\"command\":\"switch\",\"enabled\":false,\"group\":\"Unused\"}";
  guint8 frame[6 + sizeof command - 1] = { 0x81, 0x80 | (sizeof command - 1) };

  memcpy (frame + 6, command, sizeof command - 1);
  g_assert_cmpint (send (fd, frame, sizeof frame, MSG_NOSIGNAL), ==, sizeof frame);
}

/* Leaves by turns with a reset and with an ordinary close, never with a goodbye. */
static void *
visit (void *data)
{
  Run *run = data;

  while (!run->done || run->n_visits < MIN_DISTURBANCES)
    {
      int fd = pv_test_viewer_connect ();
      struct linger linger = { .l_onoff = run->n_visits++ % 2 == 0 };
      char bytes[4096];

      g_assert_cmpint (read (fd, bytes, sizeof bytes), >, 0);
      send_command (fd);
      g_usleep (3000);
      g_assert_no_errno (setsockopt (fd, SOL_SOCKET, SO_LINGER, &linger, sizeof linger));
      close (fd);
    }
  return NULL;
}

/* Each file is unlinked at once, and the library goes on writing to it. */
static void *
capture (void *data)
{
  Run *run = data;
  g_autofree char *path = g_strdup_printf ("%s/stress-%d.pvstream", g_get_tmp_dir (), getpid ());

  while (!run->done)
    {
      int result = profviewer_capture_begin (path);

      g_assert_true (result == 0 || result == -EBUSY);
      g_usleep (10000);
      if (result == 0)
        {
          g_assert_no_errno (unlink (path));
          g_assert_cmpint (profviewer_capture_end (), ==, 0);
        }
    }
  return NULL;
}

static void
disturb_workers (Run *run)
{
  pthread_t toggler = start_thread (toggle, run), visitor = start_thread (visit, run);
  pthread_t capturer = start_thread (capture, run);
  pthread_t spawners[N_SPAWNERS];

  for (int i = 0; i < N_SPAWNERS; i++)
    spawners[i] = start_thread (spawn, run);
  for (int i = 0; i < N_SPAWNERS; i++)
    pthread_join (spawners[i], NULL);
  run->done = true;
  pthread_join (toggler, NULL);
  pthread_join (visitor, NULL);
  pthread_join (capturer, NULL);
}

static void
check_counts (const Run *run, const PvTestStream *stream)
{
  guint64 n_accounted = stream->n_zones + stream->n_dropped;

  g_test_message ("%u zones on, %u off, %u at a switch; %" G_GUINT64_FORMAT
                  " received, %" G_GUINT64_FORMAT " dropped; %u viewers left",
                  run->n_on, run->n_off, run->n_unsure, stream->n_zones, stream->n_dropped,
                  run->n_visits);

  if (run->scenario->takes_turns)
    g_assert_cmpuint (run->n_unsure, ==, 0);
  if (!run->scenario->overflows)
    g_assert_cmpuint (stream->n_dropped, ==, 0);
  g_assert_cmpuint (n_accounted, >=, run->n_on);
  g_assert_cmpuint (n_accounted, <=, run->n_on + run->n_unsure);
  g_assert_cmpuint (stream->n_open, ==, 0);
}

static int
start_with_viewer (size_t ring_bytes)
{
  ProfviewerOptions options = PROFVIEWER_OPTIONS_INIT;

  options.listen = "127.0.0.1:0";
  options.ring_bytes = ring_bytes;
  g_assert_cmpint (profviewer_start (&options), ==, 0);
  return pv_test_viewer_connect ();
}

static void
test_stress (gconstpointer data)
{
  for (int i = 0; i < N_STARTS; i++)
    {
      Run run = { .scenario = data, .turn = PTHREAD_MUTEX_INITIALIZER };
      int fd = start_with_viewer (run.scenario->overflows ? 64 << 10 : 1 << 20);
      g_autoptr (PvTestStream) stream = NULL;

      disturb_workers (&run);
      stream = pv_test_viewer_finish (fd);
      check_counts (&run, stream);
    }
}

static void *
work_until_done (void *data)
{
  Run *run = data;

  while (!run->done)
    {
      PV_ZONE_IN ("Engine", "Outer");
      PV_ZONE ("Inner");
      g_usleep (200);
      atomic_fetch_add_explicit (&run->n_on, 1, memory_order_relaxed);
    }
  return NULL;
}

/* Every start and stop falls inside zones. The viewer asserts that each stream is well formed. */
static void
test_restarts (void)
{
  Run run = { 0 };
  pthread_t workers[N_SPAWNERS];

  for (int i = 0; i < N_SPAWNERS; i++)
    workers[i] = start_thread (work_until_done, &run);

  for (int i = 0; i < N_RESTARTS; i++)
    {
      int fd = start_with_viewer (1 << 20);
      guint enough = run.n_on + 10 * N_SPAWNERS;
      g_autoptr (PvTestStream) stream = NULL;

      while (run.n_on < enough)
        g_usleep (500);
      stream = pv_test_viewer_finish (fd);
      g_assert_cmpuint (stream->n_zones, >, 0);
      g_assert_cmpuint (stream->n_open, <=, 2 * (guint64) N_SPAWNERS);
    }

  run.done = true;
  for (int i = 0; i < N_SPAWNERS; i++)
    pthread_join (workers[i], NULL);
}

int
main (int argc, char **argv)
{
  static const Scenario exact = { .takes_turns = TRUE };
  static const Scenario racing = { .takes_turns = FALSE };
  static const Scenario overflowing = { .takes_turns = TRUE, .overflows = TRUE };

  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/stress/exact", &exact, test_stress);
  g_test_add_data_func ("/stress/racing", &racing, test_stress);
  g_test_add_data_func ("/stress/overflowing", &overflowing, test_stress);
  g_test_add_func ("/stress/restarts", test_restarts);
  return g_test_run ();
}
