/* What a zone costs the thread that makes it, while a recorder is connected. The contenders take
 * turns in short batches, so that a change in the machine's speed touches them all. */

#include "pv-bench.h"
#include "pv-test-viewer.h"

#include <net/if.h>
#include <profviewer.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#ifdef HAVE_MICROPROFILE
#include <microprofile.h>
#endif

#define MAX_RATIO 1.3
#define MAX_OFF_NS 2.0

enum
{
  N_ZONES = 10000,
  N_WARM_ROUNDS = 50, /* enough to touch every page of the ring */
  N_ROUNDS = 300,
};

typedef struct
{
  const char *name;
  void (*run) (void);
  void (*set_up) (gboolean starting);
  GArray *samples;
} Contender;

/* The library uses the system's clock on other processors. */
static inline guint64
read_ticks (void)
{
#ifdef __x86_64__
  return __builtin_ia32_rdtsc ();
#else
  return (guint64) g_get_monotonic_time ();
#endif
}

static void
read_counter (void)
{
  for (int i = 0; i < N_ZONES; i++)
    {
      G_GNUC_UNUSED volatile guint64 begin = read_ticks ();
      G_GNUC_UNUSED volatile guint64 end = read_ticks ();
    }
}

static void
make_zones (void)
{
  for (int i = 0; i < N_ZONES; i++)
    {
      PV_ZONE ("Zone");
      __asm__ volatile("" ::: "memory"); /* or the two halves of a zone that is off cancel out */
    }
}

static void
switch_off (gboolean starting)
{
  profviewer_set_enabled (!starting);
}

#ifdef HAVE_MICROPROFILE
static void
make_microprofile_zones (void)
{
  for (int i = 0; i < N_ZONES; i++)
    {
      MICROPROFILE_ENTERI ("Bench", "Zone", 0);
      MICROPROFILE_LEAVE ();
    }
}

static void
flip_microprofile (G_GNUC_UNUSED gboolean starting)
{
  MicroProfileSetEnableAllGroups (1);
  MicroProfileFlip (NULL);
}
#endif

/* True in a new network namespace, whose only interface is a loopback that is still down. */
static gboolean
set_up_private_network (void)
{
  struct if_nameindex *interfaces = if_nameindex ();
  struct ifreq request = { .ifr_name = "lo" };
  int fd = socket (AF_INET, SOCK_DGRAM, 0);
  gboolean is_private = interfaces != NULL && interfaces[0].if_index != 0
                        && interfaces[1].if_index == 0 && ioctl (fd, SIOCGIFFLAGS, &request) == 0
                        && (request.ifr_flags & IFF_UP) == 0;

  request.ifr_flags |= IFF_UP;
  if (is_private)
    g_assert_no_errno (ioctl (fd, SIOCSIFFLAGS, &request));
  g_clear_pointer (&interfaces, if_freenameindex);
  close (fd);
  return is_private;
}

typedef struct
{
  int from, to;
} Relay;

/* Reads the stream as it comes, as a recorder does, and keeps it for the count at the end. */
static gpointer
record (gpointer data)
{
  const Relay *relay = data;
  g_autoptr (GByteArray) kept = g_byte_array_new ();
  guint8 bytes[1 << 16];
  gssize size;

  while ((size = read (relay->from, bytes, sizeof bytes)) > 0)
    g_byte_array_append (kept, bytes, (guint) size);
  close (relay->from);
  send (relay->to, kept->data, kept->len, MSG_NOSIGNAL);
  close (relay->to);
  return NULL;
}

static void
measure (Contender *self, gboolean counts)
{
  double start_ms;

  if (self->set_up != NULL)
    self->set_up (TRUE);
  start_ms = pv_bench_get_cpu_ms ();
  self->run ();
  if (counts)
    pv_bench_samples_add_since (self->samples, start_ms);
  if (self->set_up != NULL)
    self->set_up (FALSE);
}

static double
find_ns (const Contender *self, guint percent)
{
  return pv_bench_samples_find_percentile (self->samples, percent) * 1e6 / N_ZONES;
}

static void
report (const Contender *contenders, gsize n_contenders)
{
  double baseline_ns = find_ns (&contenders[0], 50);

  g_print ("| Work | Median, ns | p90, ns | Ratio |\n|---|--:|--:|--:|\n");
  for (const Contender *each = contenders; each < contenders + n_contenders; each++)
    g_print ("| %s | %.1f | %.1f | %.2f |\n", each->name, find_ns (each, 50), find_ns (each, 90),
             find_ns (each, 50) / baseline_ns);

  g_print ("\nA zone at most %.1f times the baseline: %s\n", MAX_RATIO,
           find_ns (&contenders[1], 50) <= MAX_RATIO * baseline_ns ? "met" : "MISSED");
  g_print ("A zone that is off at most %.0f ns: %s\n", MAX_OFF_NS,
           find_ns (&contenders[2], 50) <= MAX_OFF_NS ? "met" : "MISSED");
}

int
main (void)
{
  Contender contenders[4] = {
    { .name = "Two cycle-counter reads", .run = read_counter },
    { .name = "A zone", .run = make_zones },
    { .name = "A zone, switched off", .run = make_zones, .set_up = switch_off },
  };
  gsize n_contenders = 3;
  ProfviewerOptions options = PROFVIEWER_OPTIONS_INIT;
  g_autoptr (PvTestStream) stream = NULL;
  GThread *recorder;
  Relay relay;
  int pair[2];

  /* microprofile listens on every interface. */
  if (set_up_private_network ())
    {
#ifdef HAVE_MICROPROFILE
      MicroProfileOnThreadCreate ("Main");
      contenders[n_contenders++] =
          (Contender){ "A zone of microprofile", make_microprofile_zones, flip_microprofile, NULL };
#endif
    }

  options.listen = "127.0.0.1:0";
  g_assert_cmpint (profviewer_start (&options), ==, 0);
  g_assert_no_errno (socketpair (AF_UNIX, SOCK_STREAM, 0, pair));
  relay = (Relay){ pv_test_viewer_connect (), pair[1] };
  recorder = g_thread_new ("recorder", record, &relay);

  for (gsize i = 0; i < n_contenders; i++)
    contenders[i].samples = pv_bench_samples_new ();
  for (int round = -N_WARM_ROUNDS; round < N_ROUNDS; round++)
    {
      for (gsize i = 0; i < n_contenders; i++)
        measure (&contenders[i], round >= 0);
      PV_FRAME ();
      g_usleep (2000);
    }

  stream = pv_test_viewer_finish (pair[0]);
  g_thread_join (recorder);

  /* A dropped zone would be cheaper. */
  g_assert_cmpuint (stream->n_zones, ==, (guint64) (N_WARM_ROUNDS + N_ROUNDS) * N_ZONES);
  report (contenders, n_contenders);
  g_print ("All %" G_GUINT64_FORMAT " zones arrived. Cores are known from %s.\n", stream->n_zones,
           stream->method == PV_WIRE_METHOD_SWITCHES ? "context switches" : "zone edges");
  for (gsize i = 0; i < n_contenders; i++)
    g_array_unref (contenders[i].samples);
  return 0;
}
