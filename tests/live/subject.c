/* A program of known structure, which never runs as root. It prints its port, its user id and
 * whether the kernel reports its context switches, then obeys the letters on standard input. */

#include <grp.h>
#include <linux/perf_event.h>
#include <profviewer.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "subject.h"

#define NOBODY 65534
#define SPIN_NS 150000000
#define NAP_US 200000

static bool
may_watch_switches (void)
{
  struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
                                  .size = sizeof attr,
                                  .config = PERF_COUNT_SW_DUMMY,
                                  .exclude_kernel = 1,
                                  .exclude_hv = 1,
                                  .context_switch = 1 };
  long fd = syscall (SYS_perf_event_open, &attr, 0, -1, -1, 0);

  return fd >= 0 && close ((int) fd) == 0;
}

static void *
work (void *name)
{
  PV_THREAD_NAME (name);
  for (int job = 0; job < SUBJECT_JOBS; job++)
    {
      PV_ZONE ("Job");

      PV_ZONE_BEGIN ("Step");
      PV_ZONE_END ();
    }

  return NULL;
}

static void
run_frame (int frame)
{
  PV_ZONE ("Update");
  pthread_t workers[SUBJECT_WORKERS];

  /* Each frame has its own workers, which exit with their zones still buffered. */
  for (int i = 0; i < SUBJECT_WORKERS; i++)
    if (pthread_create (&workers[i], NULL, work, "Worker") != 0)
      abort ();
  for (int i = 0; i < SUBJECT_WORKERS; i++)
    pthread_join (workers[i], NULL);

  PV_COUNTER ("frame", frame);
  PV_MESSAGE ("done");
  PV_ZONE_BEGIN ("Sleep");
  usleep (2000);
  PV_ZONE_END ();
}

static void
run_frames (void)
{
  PV_ZONE ("Level");

  PV_FRAME ();
  for (int frame = 0; frame < SUBJECT_FRAMES; frame++)
    {
      run_frame (frame);
      PV_FRAME ();
    }
}

static void *
spin (void *barrier)
{
  struct timespec used = { 0 };

  PV_THREAD_NAME ("Rival");
  pthread_barrier_wait (barrier);
  PV_ZONE_BEGIN ("Contend");
  PV_ZONE_BEGIN ("Spin");
  while (used.tv_sec == 0 && used.tv_nsec < SPIN_NS)
    clock_gettime (CLOCK_THREAD_CPUTIME_ID, &used);
  PV_ZONE_END ();
  PV_ZONE_END ();
  return NULL;
}

/* Two busy threads share one core, and then this one sleeps. */
static void
contend (void)
{
  pthread_t rivals[2];
  pthread_barrier_t barrier;
  pthread_attr_t pinned;
  cpu_set_t cores;

  CPU_ZERO (&cores);
  CPU_SET (sched_getcpu (), &cores);
  pthread_attr_init (&pinned);
  pthread_attr_setaffinity_np (&pinned, sizeof cores, &cores);
  pthread_barrier_init (&barrier, NULL, 2);
  for (int i = 0; i < 2; i++)
    if (pthread_create (&rivals[i], &pinned, spin, &barrier) != 0)
      abort ();
  for (int i = 0; i < 2; i++)
    pthread_join (rivals[i], NULL);
  pthread_barrier_destroy (&barrier);
  pthread_attr_destroy (&pinned);

  PV_ZONE_BEGIN ("Nap");
  usleep (NAP_US);
  PV_ZONE_END ();
}

int
main (void)
{
  if (getuid () == 0 && (setgroups (0, NULL) != 0 || setgid (NOBODY) != 0 || setuid (NOBODY) != 0))
    return EXIT_FAILURE;
  if (profviewer_start (NULL) != 0)
    return EXIT_FAILURE;

  PV_THREAD_NAME ("Main");
  printf ("%d %u %d\n", profviewer_get_port (), getuid (), may_watch_switches ());
  fflush (stdout);

  for (int command; (command = getchar ()) != EOF;)
    if (command == SUBJECT_RUN)
      run_frames ();
    else if (command == SUBJECT_CONTEND)
      contend ();
    else if (command == SUBJECT_BEGIN)
      PV_ZONE_BEGIN ("Held");
    else if (command == SUBJECT_END)
      PV_ZONE_END ();

  profviewer_stop ();
  return EXIT_SUCCESS;
}
