#include <getopt.h>
#include <poll.h>
#include <profviewer.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "pv-picture.h"

#define NS_PER_SECOND INT64_C (1000000000)
#define FRAME_RATE_HZ 60
#define FRAME_NS (NS_PER_SECOND / FRAME_RATE_HZ)
#define BIRDS_PER_LOAD 4000
#define RAYS_PER_COST 8
#define EXIT_TROUBLE 2

typedef struct
{
  uint32_t n_frames;
  uint32_t load;
  uint32_t n_workers;
  uint32_t cost;
  bool announces;
} Settings;

static const char usage[] =
    "Usage: profviewer-demo [OPTION...]\n"
    "Simulates a flock of birds at 60 frames a second, for Profviewer to connect to.\n\n"
    "  --frames N    End after N frames (default 0: run until interrupted)\n"
    "  --load N      Simulate N times 4000 birds (default 1)\n"
    "  --workers N   Threads in the job pool (default 3)\n"
    "  --cost N      Do N times the work in the zone \"Avoid hills\" (default 1)\n"
    "  --announce    Listen on a free loopback port, print HOST:PORT, and end when\n"
    "                standard input closes\n"
    "  --help        Show this text\n";

static volatile sig_atomic_t interrupted;

static bool
parse_number (const char *option, uint32_t min, uint32_t max, uint32_t *value)
{
  char *end;
  long long number = strtoll (optarg, &end, 10);

  if (end == optarg || *end != '\0' || number < min || number > max)
    {
      fprintf (stderr, "profviewer-demo: %s takes a whole number from %u to %u\n", option, min,
               max);
      return false;
    }

  *value = (uint32_t) number;
  return true;
}

static bool
parse_option (int option, Settings *settings)
{
  switch (option)
    {
    case 'f':
      return parse_number ("--frames", 0, UINT32_MAX, &settings->n_frames);
    case 'l':
      return parse_number ("--load", 1, 1000, &settings->load);
    case 'w':
      return parse_number ("--workers", 0, 256, &settings->n_workers);
    case 'c':
      return parse_number ("--cost", 1, 1000, &settings->cost);
    case 'a':
      settings->announces = true;
      return true;
    case 'h':
      fputs (usage, stdout);
      exit (EXIT_SUCCESS);
    default:
      return false;
    }
}

static bool
parse_settings (int argc, char **argv, Settings *settings)
{
  static const struct option options[] = {
    { "frames", required_argument, NULL, 'f' },
    { "load", required_argument, NULL, 'l' },
    { "workers", required_argument, NULL, 'w' },
    { "cost", required_argument, NULL, 'c' },
    { "announce", no_argument, NULL, 'a' },
    { "help", no_argument, NULL, 'h' },
    { 0 },
  };
  int option;

  while ((option = getopt_long (argc, argv, "h", options, NULL)) != -1)
    if (!parse_option (option, settings))
      return false;

  if (optind < argc)
    fputs (usage, stderr);
  return optind == argc;
}

static void
interrupt (int signal_number)
{
  interrupted = signal_number;
}

static bool
is_input_closed (void)
{
  struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };
  char ignored[256];

  return poll (&input, 1, 0) > 0 && read (STDIN_FILENO, ignored, sizeof ignored) <= 0;
}

static int64_t
get_time_ns (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

/* Returns when the next frame starts. A late frame is not made up for with short ones. */
static int64_t
wait_for_frame (int64_t due_ns)
{
  PV_ZONE ("Wait for frame");
  struct timespec due = { due_ns / NS_PER_SECOND, due_ns % NS_PER_SECOND };
  int64_t now_ns = get_time_ns ();

  if (now_ns >= due_ns)
    return now_ns;

  clock_nanosleep (CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
  return due_ns;
}

static void
run_frames (const Settings *settings, PvFlock *flock, PvJobPool *pool)
{
  static PvPicture picture;
  int64_t start_ns = get_time_ns ();
  uint32_t frame = 0;

  PV_MESSAGE ("The flock takes off");
  PV_FRAME ();

  for (; (settings->n_frames == 0 || frame < settings->n_frames) && !interrupted
         && !(settings->announces && is_input_closed ());
       frame++)
    {
      PV_ZONE_BEGIN ("Frame");
      pv_flock_update (flock, pool, 1.0F / FRAME_RATE_HZ);
      pv_picture_render (&picture, flock, pool);
      start_ns = wait_for_frame (start_ns + FRAME_NS);
      PV_ZONE_END ();
      PV_FRAME ();
    }

  if (!settings->announces)
    printf ("%u frames, picture %08x\n", frame, pv_picture_checksum (&picture));
}

static bool
start_profiler (const Settings *settings)
{
  int result;

  if (settings->announces)
    setenv ("PROFVIEWER_LISTEN", "127.0.0.1:0", true);

  result = profviewer_start (NULL);
  if (result < 0)
    {
      fprintf (stderr, "profviewer-demo: cannot start the profiler: %s\n", strerror (-result));
      return false;
    }

  if (settings->announces)
    {
      printf ("127.0.0.1:%d\n", profviewer_get_port ());
      fflush (stdout);
    }
  else if (profviewer_get_port () != 0)
    fprintf (stderr, "profviewer-demo: listening on port %d\n", profviewer_get_port ());

  return true;
}

static bool
simulate (const Settings *settings)
{
  PvFlock *flock;
  PvJobPool *pool;
  bool ready;

  PV_THREAD_NAME ("Main");
  PV_ZONE_BEGIN ("Load world");
  flock = pv_flock_new (settings->load * BIRDS_PER_LOAD, settings->cost * RAYS_PER_COST);
  pool = pv_job_pool_new (settings->n_workers);
  PV_ZONE_END ();

  ready = flock != NULL && pool != NULL;
  if (ready)
    run_frames (settings, flock, pool);
  else
    fputs ("profviewer-demo: out of memory or threads\n", stderr);

  pv_job_pool_free (pool);
  pv_flock_free (flock);
  return ready;
}

int
main (int argc, char **argv)
{
  Settings settings = { .load = 1, .n_workers = 3, .cost = 1 };
  bool done;

  if (!parse_settings (argc, argv, &settings) || !start_profiler (&settings))
    return EXIT_TROUBLE;

  signal (SIGINT, interrupt);
  signal (SIGTERM, interrupt);
  done = simulate (&settings);
  profviewer_stop ();
  return done ? EXIT_SUCCESS : EXIT_TROUBLE;
}
