/* How long the main thread is kept from its next event while a real program streams into the
 * window, with each page open in turn.
 *
 *   bench-window-live [SECONDS_PER_PAGE]
 *
 * A turn lasts from one poll to the next, and includes GTK's drawing, here done in software. The
 * baseline is the same window with a program that makes few zones. */
#include <time.h>

#include "pv-bench.h"
#include "pv-producer.h"
#include "ui/origins/pv-live-origin.h"
#include "ui/pages/pv-page-deck.h"
#include "ui/pv-test-window.h"

#define TARGET_RATE (5 * PV_BENCH_MILLION)
#define BASELINE_RATE 20000
#define MAX_TURN_MS 50
#define DEFAULT_SECONDS_PER_PAGE 4

static const char *const pages[] = { "statistics", "call-tree", "flame",   "frames",
                                     "cores",      "hitches",   "messages" };

static struct
{
  double start_ms;
  double start_cpu_ms;
  double longest_ms;
  double longest_cpu_ms;
} turn;

static void
begin_turn (void)
{
  turn.start_ms = pv_bench_get_wall_ms ();
  turn.start_cpu_ms = pv_bench_get_cpu_ms ();
}

static void
begin_turns (void)
{
  turn.longest_ms = turn.longest_cpu_ms = 0;
  begin_turn ();
}

static gint
poll_between_turns (GPollFD *fds, guint n_fds, gint timeout_ms)
{
  gint result;

  turn.longest_ms = MAX (turn.longest_ms, pv_bench_get_wall_ms () - turn.start_ms);
  turn.longest_cpu_ms = MAX (turn.longest_cpu_ms, pv_bench_get_cpu_ms () - turn.start_cpu_ms);
  result = g_poll (fds, n_fds, timeout_ms);
  begin_turn ();
  return result;
}

static void
set_flag_cb (gpointer flag)
{
  *(gboolean *) flag = TRUE;
}

/* Returns the longest turn. */
static double
watch_page (GtkStack *stack, const char *page, guint64 rate, PvDocument *document, guint seconds)
{
  GdkFrameClock *frames = gtk_widget_get_frame_clock (GTK_WIDGET (stack));
  gint64 first_frame = gdk_frame_clock_get_frame_counter (frames);
  clock_t start_cpu = clock ();
  gboolean is_due = FALSE;
  gint64 shown_ns;

  begin_turns ();
  gtk_stack_set_visible_child_name (stack, page);
  g_timeout_add_once (seconds * 1000, set_flag_cb, &is_due);
  while (!is_due)
    g_main_context_iteration (NULL, TRUE);

  /* The program stamps its zones on our clock. */
  shown_ns = pv_snapshot_get_range (pv_document_get_snapshot (document)).end_ns;
  g_print ("| %" G_GUINT64_FORMAT " | %s | %.0f | %.0f | %.0f | %.0f | %.0f |\n", rate, page,
           turn.longest_ms, turn.longest_cpu_ms,
           (double) (gdk_frame_clock_get_frame_counter (frames) - first_frame) / seconds,
           (double) (g_get_monotonic_time () * 1000 - shown_ns) / 1e6,
           100.0 * (double) (clock () - start_cpu) / CLOCKS_PER_SEC / seconds);
  return turn.longest_ms;
}

/* Returns the longest turn. */
static double
measure (guint64 rate, guint seconds_per_page, gboolean *is_whole)
{
  PvWindow *window = pv_test_window_new ();
  g_autoptr (PvProducer) producer =
      pv_producer_start (rate, seconds_per_page * G_N_ELEMENTS (pages) + 2);
  PvOrigin *origin = pv_live_origin_new (producer->address);
  PvDocument *document = pv_origin_get_document (origin);
  GtkWidget *deck = NULL;
  GtkStack *stack;
  double longest_ms = 0;

  begin_turns ();
  pv_window_take_origin (window, origin);
  PV_WAIT_UNTIL ((deck = pv_test_find_type (window, PV_TYPE_PAGE_DECK)) != NULL);
  PV_WAIT_UNTIL (gtk_widget_get_width (deck) > 0);
  g_print ("| %" G_GUINT64_FORMAT " | (making the tab) | %.0f | %.0f | | | |\n", rate,
           turn.longest_ms, turn.longest_cpu_ms);
  stack = GTK_STACK (gtk_widget_get_template_child (deck, PV_TYPE_PAGE_DECK, "pages"));
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      double turn_ms = watch_page (stack, pages[i], rate, document, seconds_per_page);

      longest_ms = MAX (longest_ms, turn_ms);
    }

  PV_WAIT_UNTIL (!pv_document_get_live (document));
  pv_producer_finish (producer);
  *is_whole = pv_producer_matches (producer, pv_document_get_snapshot (document));
  gtk_window_destroy (GTK_WINDOW (window));
  return longest_ms;
}

/* Under the test framework, libsoup would print two lines for each message. */
static void
ignore_log (G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
            G_GNUC_UNUSED const char *message, G_GNUC_UNUSED gpointer data)
{
}

int
main (int argc, char **argv)
{
  guint seconds =
      argc > 1 ? (guint) g_ascii_strtoull (argv[1], NULL, 10) : DEFAULT_SECONDS_PER_PAGE;
  gboolean is_whole;
  double longest_ms;

  pv_test_app_init (&argc, &argv);
  g_log_set_handler ("libsoup", G_LOG_LEVEL_DEBUG, ignore_log, NULL);
  g_main_context_set_poll_func (NULL, poll_between_turns);
  g_print ("| Zones a second | Page | Longest turn, ms | Of CPU, ms | Frames a second | "
           "Behind at the end, ms | All threads, %% of a core |\n"
           "|--:|---|--:|--:|--:|--:|--:|\n");
  measure (BASELINE_RATE, MAX (seconds / 2, 1), &is_whole);
  longest_ms = measure (TARGET_RATE, MAX (seconds, 1), &is_whole);

  g_print ("Live into the window at 5M zones a second, nothing dropped: %s\n",
           is_whole ? "met" : "MISSED");
  pv_bench_report_limit ("Longest turn of the main thread, once the tab is up", longest_ms, "ms",
                         MAX_TURN_MS);
  return pv_test_app_run ();
}
