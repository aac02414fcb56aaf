/* A program that links libprofviewer and makes zones at a set rate, for the live benchmarks.
 *
 * It prints "port N", waits for a viewer, and makes 60 frames a second. At the end it prints
 * "zones N", "frames N" (boundaries marked, less one), "seconds S" (from the first frame to the
 * last), and "name NAME N" for each name. A thread that is late catches up, so the counts depend
 * on the options alone. */

#include <glib.h>
#include <profviewer.h>
#include <stdio.h>
#include <time.h>

#define FRAMES_PER_S 60
#define N_NAMES 300
#define HITCH_SITE N_NAMES
#define N_SITES (N_NAMES + 1)
#define N_DEPTHS 6
#define NAMES_PER_DEPTH (N_NAMES / N_DEPTHS)
#define N_CALLEES 4
#define HITCH_US 40000
#define MAX_THREADS 1024

typedef struct
{
  GThread *thread;
  guint index;
  guint64 random;
  guint64 counts[N_SITES];
} Worker;

static gint64 rate = 1000000;
static double seconds = 5;
static int n_threads = 4;
static int hitch_every = 300;
static int port;
static int ring_mib;

static const GOptionEntry entries[] = {
  { "rate", 0, 0, G_OPTION_ARG_INT64, &rate, "Zones a second, of all threads", "N" },
  { "seconds", 0, 0, G_OPTION_ARG_DOUBLE, &seconds, "How long to run", "S" },
  { "threads", 0, 0, G_OPTION_ARG_INT, &n_threads, "Threads that make zones", "N" },
  { "hitch-every", 0, 0, G_OPTION_ARG_INT, &hitch_every, "Frames between hitches, or 0", "N" },
  { "port", 0, 0, G_OPTION_ARG_INT, &port, "The port on 127.0.0.1; by default any", "N" },
  { "ring-mib", 0, 0, G_OPTION_ARG_INT, &ring_mib, "Each thread's buffer", "N" },
  G_OPTION_ENTRY_NULL,
};

static char names[N_SITES][16];
static ProfviewerSite sites[N_SITES];
static gint64 start_us;

static void
describe_sites (void)
{
  for (guint i = 0; i < N_SITES; i++)
    {
      g_snprintf (names[i], sizeof names[i], i == HITCH_SITE ? "Hitch" : "Work%03u", i);
      sites[i] = (ProfviewerSite){ .size = sizeof (ProfviewerSite), .name = names[i] };
    }
}

static gint64
count_frames (void)
{
  return (gint64) (seconds * FRAMES_PER_S);
}

static void
sleep_until_frame (gint64 frame)
{
  gint64 due_us = start_us + frame * G_USEC_PER_SEC / FRAMES_PER_S;
  struct timespec due = { due_us / G_USEC_PER_SEC, due_us % G_USEC_PER_SEC * 1000 };

  while (clock_nanosleep (CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL) == EINTR)
    ;
}

/* Makes a zone with N_ZONES - 1 below it. Each name belongs to one depth and calls a few
 * others, so that there are some thousand call paths. */
static void
make_tree (Worker *worker, guint caller, guint depth, gint64 n_zones)
{
  guint site;
  gint64 per_child = depth + 2 == N_DEPTHS ? 1 : n_zones / 8 + 1;

  worker->random = worker->random * 6364136223846793005U + 1442695040888963407U;
  site = depth * NAMES_PER_DEPTH
         + (caller * N_CALLEES + (guint) (worker->random >> 32) % N_CALLEES) % NAMES_PER_DEPTH;
  worker->counts[site]++;

  profviewer_begin_ (&sites[site]);
  for (gint64 left = n_zones - 1; left > 0; left -= per_child)
    make_tree (worker, site, depth + 1, MIN (per_child, left));
  profviewer_end_ ();
}

static void
make_hitch (Worker *worker)
{
  worker->counts[HITCH_SITE]++;
  profviewer_begin_ (&sites[HITCH_SITE]);
  g_usleep (HITCH_US);
  profviewer_end_ ();
}

/* The first worker marks the frames. */
static gpointer
work (gpointer data)
{
  Worker *worker = data;
  g_autofree char *name = g_strdup_printf ("Worker %u", worker->index);
  gint64 per_frame = MAX (1, (rate / n_threads + FRAMES_PER_S - 1) / FRAMES_PER_S);
  gboolean is_main = worker->index == 0;

  PV_THREAD_NAME (is_main ? "Main" : name);
  if (is_main)
    PV_FRAME ();
  for (gint64 frame = 1; frame <= count_frames (); frame++)
    {
      make_tree (worker, worker->index, 0, per_frame);
      if (is_main && hitch_every > 0 && frame % hitch_every == hitch_every / 2)
        make_hitch (worker);
      sleep_until_frame (frame);
      if (is_main)
        PV_FRAME ();
    }
  return NULL;
}

static void
print_counts (const Worker *workers, gint64 elapsed_us)
{
  guint64 counts[N_SITES] = { 0 };
  guint64 n_zones = 0;

  for (guint site = 0; site < N_SITES; site++)
    {
      for (int i = 0; i < n_threads; i++)
        counts[site] += workers[i].counts[site];
      n_zones += counts[site];
    }

  printf ("zones %" G_GUINT64_FORMAT "\n", n_zones);
  printf ("frames %" G_GINT64_FORMAT "\n", count_frames ());
  printf ("seconds %.3f\n", (double) elapsed_us / G_USEC_PER_SEC);
  for (guint site = 0; site < N_SITES; site++)
    if (counts[site] > 0)
      printf ("name %s %" G_GUINT64_FORMAT "\n", names[site], counts[site]);
}

static gboolean
parse_options (int *argc, char ***argv)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;

  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse (context, argc, argv, &error))
    g_printerr ("%s\n", error->message);
  else if (rate < 1 || rate > G_MAXINT || !(seconds > 0 && seconds < 1e7) || n_threads < 1
           || n_threads > MAX_THREADS || ring_mib < 0)
    g_printerr ("An option is out of range\n");
  else
    return TRUE;
  return FALSE;
}

static gboolean
start_profiling (void)
{
  g_autofree char *listen = g_strdup_printf ("127.0.0.1:%d", port);
  ProfviewerOptions options = PROFVIEWER_OPTIONS_INIT;
  int result;

  options.listen = listen;
  options.ring_bytes = (size_t) ring_mib << 20;
  options.wait_ms = -1;
  result = profviewer_start (&options);
  if (result < 0)
    g_printerr ("Cannot start: %s\n", g_strerror (-result));
  return result == 0;
}

/* profviewer_start () returns only when a viewer has come, and the viewer needs the port. */
static gpointer
announce_port (G_GNUC_UNUSED gpointer data)
{
  while (profviewer_get_port () == 0)
    g_usleep (1000);
  printf ("port %d\n", profviewer_get_port ());
  (void) fflush (stdout);
  return NULL;
}

int
main (int argc, char **argv)
{
  g_autofree Worker *workers = NULL;
  GThread *announcer;
  gint64 elapsed_us;

  if (!parse_options (&argc, &argv))
    return 2;

  describe_sites ();
  announcer = g_thread_new ("announcer", announce_port, NULL);
  if (!start_profiling ())
    return 1;
  g_thread_join (announcer);

  workers = g_new0 (Worker, (gsize) n_threads);
  start_us = g_get_monotonic_time ();
  for (int i = 0; i < n_threads; i++)
    {
      workers[i].index = (guint) i;
      workers[i].random = (guint64) i + 1;
      workers[i].thread = g_thread_new ("worker", work, &workers[i]);
    }
  for (int i = 0; i < n_threads; i++)
    g_thread_join (workers[i].thread);
  elapsed_us = g_get_monotonic_time () - start_us;

  profviewer_stop ();
  print_counts (workers, elapsed_us);
  return 0;
}
