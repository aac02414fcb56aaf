/* How many zones a second go from a real program into `record`, with nothing dropped.
 *
 *   bench-live [SECONDS [MILLIONS_A_SECOND]]
 *
 * The program is paced, and the pace rises until something is lost or the recorder lags. A rate
 * counts the time until the file is complete, so a backlog lowers it. The baseline reads the same
 * stream and throws it away. */
#include <glib/gstdio.h>
#include <sys/resource.h>

#include "pv-bench.h"
#include "pv-producer.h"

#define TARGET_MILLIONS 12
#define DEFAULT_SECONDS 20
/* Of the pace: a recorder that ends further behind would in time lose zones. */
#define MIN_SHARE 0.98

static const guint paces[] = { 6, 10, 13, 16, 20, 25, 30, 40 };

/* Of the children that have ended. */
static double
get_children_cpu_ms (void)
{
  struct rusage usage;

  getrusage (RUSAGE_CHILDREN, &usage);
  return (double) (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e3
         + (double) (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3;
}

static PvBenchCost
throw_away (const char *address)
{
  static char bytes[1 << 16];
  double start_ms = pv_bench_get_wall_ms ();
  double start_cpu_ms = pv_bench_get_cpu_ms ();
  g_autoptr (GSocketClient) client =
      g_object_new (G_TYPE_SOCKET_CLIENT, "enable-proxy", FALSE, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GSocketConnection) connection =
      g_socket_client_connect_to_host (client, address, 0, NULL, &error);
  g_autofree char *request =
      g_strdup_printf ("GET /stream HTTP/1.1\r\nHost: %s\r\nUpgrade: websocket\r\n"
                       "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                       "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
                       address);
  GSocket *socket;

  g_assert_no_error (error);
  socket = g_socket_connection_get_socket (connection);
  g_socket_send (socket, request, strlen (request), NULL, &error);
  while (error == NULL && g_socket_receive (socket, bytes, sizeof bytes, NULL, &error) > 0)
    continue;
  g_assert_no_error (error);
  return (PvBenchCost){ pv_bench_get_wall_ms () - start_ms, pv_bench_get_cpu_ms () - start_cpu_ms,
                        0 };
}

/* Returns the rate in millions a second. */
static double
print_row (const char *reader, guint pace, guint64 n_zones, const PvProducer *producer,
           PvBenchCost cost, double producer_cpu_ms)
{
  double millions = (double) n_zones / cost.wall_ms / 1e3;

  g_print ("| %s | %u | %.2f | %" G_GUINT64_FORMAT " | %.0f | %.0f | %.0f |\n", reader, pace,
           millions, producer->n_zones - n_zones,
           producer_cpu_ms * 1e6 / (double) producer->n_zones, cost.cpu_ms * 1e6 / (double) n_zones,
           cost.peak_mib);
  return millions;
}

static void
measure_baseline (guint pace, guint seconds)
{
  double before_ms = get_children_cpu_ms ();
  g_autoptr (PvProducer) producer = pv_producer_start (pace * PV_BENCH_MILLION, seconds);
  PvBenchCost cost = throw_away (producer->address);

  pv_producer_finish (producer);
  print_row ("Thrown away", pace, producer->n_zones, producer, cost,
             get_children_cpu_ms () - before_ms);
}

/* Returns the rate in millions a second, or 0 if it could not be sustained. */
static double
measure_record (guint pace, guint seconds)
{
  double before_ms = get_children_cpu_ms ();
  g_autofree char *path = pv_bench_dup_input_path ("live.pvcap");
  g_autoptr (PvProducer) producer = pv_producer_start (pace * PV_BENCH_MILLION, seconds);
  const char *const argv[] = { g_getenv ("PV_CLI"), "record", producer->address, "-o", path, NULL };
  PvBenchCost cost = pv_bench_run (argv, NULL);
  g_autoptr (PvSnapshot) snapshot = pv_bench_open (path);
  double millions;

  pv_producer_finish (producer);
  g_unlink (path);
  millions = print_row ("record", pace, pv_snapshot_count_zones (snapshot), producer, cost,
                        get_children_cpu_ms () - before_ms - cost.cpu_ms);
  return pv_producer_matches (producer, snapshot) && millions >= pace * MIN_SHARE ? millions : 0;
}

int
main (int argc, char **argv)
{
  guint seconds = argc > 1 ? (guint) g_ascii_strtoull (argv[1], NULL, 10) : DEFAULT_SECONDS;
  guint only_pace = argc > 2 ? (guint) g_ascii_strtoull (argv[2], NULL, 10) : 0;
  double best = 0;

  g_print ("| Reader | Pace, M/s | Received, M/s | Zones lost | Program, CPU ns a zone | "
           "Reader, CPU ns a zone | Reader, MiB |\n|---|--:|--:|--:|--:|--:|--:|\n");
  measure_baseline (only_pace > 0 ? only_pace : TARGET_MILLIONS, MIN (seconds, 5));
  if (only_pace > 0)
    best = measure_record (only_pace, seconds);
  for (gsize i = 0; only_pace == 0 && i < G_N_ELEMENTS (paces); i++)
    {
      double millions = measure_record (paces[i], seconds);

      if (millions <= 0)
        break;
      best = millions;
    }

  g_print ("Live into record, nothing dropped: %.1fM zones a second (target at least %d): %s\n",
           best, TARGET_MILLIONS, best >= TARGET_MILLIONS ? "met" : "MISSED");
  return 0;
}
