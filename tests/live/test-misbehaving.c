/* Every protocol against every fault. Limits on silence are an hour unless they are the subject, so
 * a stop that depends on one, or on the server, fails its wait. */
#include "pv-live-test.h"
#include "support/pv-census.h"
#include "support/pv-faulty-server.h"

#define FOR_EVER_SECONDS 3600
#define N_RECONNECTS 200
#define N_WARMING_RECONNECTS 20
#define MAX_GROWTH_BYTES (N_RECONNECTS * 256)

#define WAIT_UNTIL(condition)                                                                      \
  for (gint64 end_us = g_get_monotonic_time () + 30 * G_TIME_SPAN_SECOND; !(condition);)           \
    {                                                                                              \
      if (g_get_monotonic_time () > end_us)                                                        \
        g_error ("%s: never %s", G_STRLOC, #condition);                                            \
      if (!g_main_context_iteration (NULL, FALSE))                                                 \
        g_usleep (500);                                                                            \
    }

typedef struct Case Case;

typedef struct
{
  const Case *what;
  PvFaultyServer *server;
  PvConnection *connection;
} Fixture;

struct Case
{
  void (*test) (Fixture *f);
  PvPeer peer;
  PvFault fault;
  gboolean detects;
};

static void
connect_with (Fixture *f, double silence_seconds)
{
  g_autoptr (PvAddress) address = pv_address_parse (pv_faulty_server_get_address (f->server), NULL);
  const PvConnectionOptions options = {
    .protocol = f->what->detects ? NULL : pv_peer_get_protocol (f->what->peer),
    .silence_seconds = silence_seconds,
    .is_continuous = TRUE,
  };

  g_clear_object (&f->connection);
  f->connection = pv_connection_new (address, &options, NULL);
}

static gboolean
has_sent_first (const Fixture *f)
{
  return f->what->fault >= PV_FAULT_STALL_IN_SECOND;
}

static void
connect_until_fault (Fixture *f)
{
  connect_with (f, FOR_EVER_SECONDS);
  WAIT_UNTIL (pv_faulty_server_count_faults (f->server) > 0);
  if (has_sent_first (f))
    WAIT_UNTIL (pv_connection_get_snapshot (f->connection) != NULL);
  g_assert_false (pv_connection_is_finished (f->connection));
}

/* Returns the number of zones. */
static guint64
wait_for_end (Fixture *f)
{
  PvSnapshot *snapshot;

  WAIT_UNTIL (pv_connection_is_finished (f->connection));
  snapshot = pv_connection_get_snapshot (f->connection);
  return snapshot != NULL ? pv_snapshot_count_zones (snapshot) : 0;
}

static void
test_stop (Fixture *f)
{
  connect_until_fault (f);
  pv_connection_stop (f->connection);
  g_assert_cmpint (wait_for_end (f) > 0, ==, has_sent_first (f));
  pv_test_wait_for_end (f->connection, PV_CONNECTION_DISCONNECTED);
}

static void
test_stop_in_tls (Fixture *f)
{
  g_autofree char *url = g_strconcat ("wss://", pv_faulty_server_get_address (f->server), NULL);
  g_autoptr (PvAddress) address = pv_address_parse (url, NULL);

  f->connection = pv_connection_new (
      address, &(PvConnectionOptions){ .silence_seconds = FOR_EVER_SECONDS }, NULL);
  WAIT_UNTIL (pv_faulty_server_count_faults (f->server) > 0);
  pv_connection_stop (f->connection);
  wait_for_end (f);
  g_assert_null (pv_test_wait_for_end (f->connection, PV_CONNECTION_DISCONNECTED));
}

static void
test_silence (Fixture *f)
{
  gboolean is_busy =
      f->what->peer == PV_PEER_REMOTERY && f->what->fault != PV_FAULT_STALL_BEFORE_FIRST;

  connect_with (f, 0.1);
  wait_for_end (f);
  g_assert_null (pv_test_wait_for_failure (f->connection,
                                           is_busy ? PV_LIVE_ERROR_BUSY : PV_LIVE_ERROR_SILENT));
}

static void
test_reset (Fixture *f)
{
  connect_until_fault (f);
  pv_faulty_server_reset (f->server);
  g_assert_cmpint (wait_for_end (f) > 0, ==, has_sent_first (f));
  pv_test_wait_for_failure (f->connection, PV_LIVE_ERROR_LOST);
}

static void
test_flood (Fixture *f)
{
  connect_with (f, FOR_EVER_SECONDS);
  g_assert_cmpuint (wait_for_end (f), >, 0);
  pv_test_wait_for_failure (f->connection, f->what->peer == PV_PEER_DOWNLOAD
                                               ? PV_LIVE_ERROR_GARBLED
                                               : PV_LIVE_ERROR_OVERSIZED);
}

static PvTestSum
receive_all (Fixture *f)
{
  connect_with (f, FOR_EVER_SECONDS);
  g_assert_cmpuint (wait_for_end (f), >, 0);
  g_assert_cmpstr (pv_connection_get_protocol (f->connection), ==,
                   pv_peer_get_protocol (f->what->peer));
  if (pv_connection_get_error (f->connection) != NULL)
    pv_test_wait_for_failure (f->connection, PV_LIVE_ERROR_LOST);
  return pv_test_sum (pv_connection_get_snapshot (f->connection), PV_TRACK_ZONES, NULL);
}

static void
test_trickle (Fixture *f)
{
  PvTestSum trickled = receive_all (f);
  PvTestSum plain;

  pv_faulty_server_free (f->server);
  f->server = pv_faulty_server_new (f->what->peer, PV_FAULT_NONE);
  plain = receive_all (f);
  g_assert_cmpuint (plain.count, >=, 2);
  g_assert_cmpuint (trickled.count, ==, plain.count);
  /* Unrelated pages are placed by when they arrive, which may stretch a zone. */
  if (f->what->peer != PV_PEER_MICROPROFILE)
    g_assert_cmpint (trickled.total_ns, ==, plain.total_ns);
}

static void
check_span (const PvSpan *span, gpointer snapshot)
{
  g_assert_cmpint (span->start_ns, <=, span->end_ns);
  g_assert_cmpint (span->start_ns, >=, pv_snapshot_get_range (snapshot).start_ns);
  g_assert_cmpint (span->end_ns, <=, pv_snapshot_get_range (snapshot).end_ns);
}

static void
test_backwards (Fixture *f)
{
  PvSnapshot *snapshot;
  gint64 last_ns = G_MININT64;

  g_assert_cmpint (receive_all (f).total_ns, >, 0);
  snapshot = pv_connection_get_snapshot (f->connection);
  for (guint32 track = 0; track < pv_snapshot_get_n_tracks (snapshot); track++)
    pv_snapshot_walk (snapshot, track, PV_RANGE_ALL, &(PvSpanVisitor){ NULL, check_span }, snapshot,
                      NULL);
  for (guint32 i = 0; i < pv_snapshot_get_n_frames (snapshot); i++)
    {
      PvRange frame = pv_snapshot_get_frame (snapshot, i);

      g_assert_cmpint (frame.start_ns, >=, last_ns);
      g_assert_cmpint (frame.end_ns, >=, frame.start_ns);
      last_ns = frame.end_ns;
    }
}

/* Each ends by a reset, a stop or the dropping of the connection. microprofile is left before its
 * second poll, which would take a quarter of a second to come. */
static void
reconnect (Fixture *f, guint count)
{
  gboolean is_polled = f->what->peer == PV_PEER_MICROPROFILE;

  for (guint i = 0; i < count; i++)
    {
      guint n_faults = pv_faulty_server_count_faults (f->server);

      connect_with (f, FOR_EVER_SECONDS);
      WAIT_UNTIL (pv_connection_get_snapshot (f->connection) != NULL);
      WAIT_UNTIL (is_polled || pv_faulty_server_count_faults (f->server) > n_faults);
      if (i % 3 == 0)
        g_clear_object (&f->connection);
      else if (i % 3 == 1 || is_polled)
        pv_connection_stop (f->connection);
      pv_faulty_server_reset (f->server);
      if (f->connection != NULL)
        g_assert_cmpuint (wait_for_end (f), >, 0);
      g_clear_object (&f->connection);
      g_assert_true (pv_connection_stop_all (30));
    }
}

static void
test_reconnects (Fixture *f)
{
  gint64 heap_bytes;

  reconnect (f, N_WARMING_RECONNECTS);
  heap_bytes = pv_test_count_heap_bytes ();
  reconnect (f, N_RECONNECTS);
  g_test_message ("The heap grew by %" G_GINT64_FORMAT " bytes",
                  pv_test_count_heap_bytes () - heap_bytes);
  WAIT_UNTIL (pv_test_count_heap_bytes () - heap_bytes < MAX_GROWTH_BYTES);
}

static void
run_once (const Case *what)
{
  Fixture f = { what, pv_faulty_server_new (what->peer, what->fault), NULL };

  what->test (&f);
  g_clear_object (&f.connection);
  g_assert_true (pv_connection_stop_all (30));
  pv_faulty_server_free (f.server);
}

static void
run_case (gconstpointer what)
{
  guint n_descriptors = pv_test_count_descriptors ();
  guint n_threads = pv_test_count_threads ();

  run_once (what);
  WAIT_UNTIL (pv_test_count_descriptors () <= n_descriptors);
  WAIT_UNTIL (pv_test_count_threads () <= n_threads);
}

static void
add (const char *name, Case what)
{
  static const char *const faults[] = { "none",    "full-queue",   "on-accept", "in-head",
                                        "in-json", "before-first", "in-second", "endless",
                                        "flood",   "trickle",      "backwards" };
  g_autofree char *path =
      g_strdup_printf ("/misbehaving/%s%s/%s/%s", what.detects ? "detected-" : "",
                       pv_peer_get_name (what.peer), name, faults[what.fault]);

  g_test_add_data_func_full (path, g_memdup2 (&what, sizeof what), run_case, g_free);
}

static void
add_peer (PvPeer peer)
{
  gboolean has_high_limit = peer == PV_PEER_MICROPROFILE || peer == PV_PEER_DEVTOOLS;

  for (PvFault fault = PV_FAULT_FULL_QUEUE; fault <= PV_FAULT_ENDLESS; fault++)
    if (fault != PV_FAULT_STALL_IN_JSON || peer == PV_PEER_DEVTOOLS)
      {
        add ("stop", (Case){ test_stop, peer, fault, FALSE });
        /* Each of these takes a second. */
        if (fault < PV_FAULT_STALL_IN_SECOND && (g_test_slow () || fault >= PV_FAULT_STALL_IN_JSON))
          add ("silence", (Case){ test_silence, peer, fault, FALSE });
      }

  add ("reset", (Case){ test_reset, peer, PV_FAULT_STALL_IN_SECOND, FALSE });
  add ("receive", (Case){ test_trickle, peer, PV_FAULT_TRICKLE, TRUE });
  add ("receive", (Case){ test_backwards, peer, PV_FAULT_BACKWARDS, FALSE });
  add ("reconnects", (Case){ test_reconnects, peer, PV_FAULT_STALL_IN_SECOND, TRUE });
  if (!has_high_limit || g_test_slow ())
    add ("limit", (Case){ test_flood, peer, PV_FAULT_FLOOD, FALSE });
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  /* The libraries keep a few threads and descriptors from their first use on. */
  run_once (&(Case){ test_stop, PV_PEER_MICROPROFILE, PV_FAULT_STALL_IN_HEAD, FALSE });
  run_once (&(Case){ test_stop_in_tls, PV_PEER_PROFVIEWER, PV_FAULT_STALL_ON_ACCEPT, TRUE });

  for (PvPeer peer = PV_PEER_PROFVIEWER; peer < PV_N_PEERS; peer++)
    add_peer (peer);
  for (PvFault fault = PV_FAULT_FULL_QUEUE; fault <= PV_FAULT_STALL_IN_JSON; fault++)
    add ("stop", (Case){ test_stop, PV_PEER_PROFVIEWER, fault, TRUE });
  add ("silence", (Case){ test_silence, PV_PEER_PROFVIEWER, PV_FAULT_STALL_IN_HEAD, TRUE });
  add ("stop-in-tls",
       (Case){ test_stop_in_tls, PV_PEER_PROFVIEWER, PV_FAULT_STALL_ON_ACCEPT, TRUE });
  add ("reset", (Case){ test_reset, PV_PEER_DEVTOOLS, PV_FAULT_STALL_IN_JSON, FALSE });
  return g_test_run ();
}
