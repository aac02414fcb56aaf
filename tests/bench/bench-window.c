/* How long each action keeps the main thread from its next event, with 10 million zones open.
 *
 * Our own work is everything but GTK's rasterising of the finished render nodes, which a desktop
 * does on the GPU. Here it is done in software, and serves as the baseline. */
#include <time.h>

#include "analysis/pv-search.h"
#include "pv-bench.h"
#include "ui/capture/pv-capture-view.h"
#include "ui/pages/pv-page-deck.h"
#include "ui/pv-test-window.h"

#define N_ZONES 10000000
#define QUIET_MS 300

typedef struct
{
  PvDocument *document;
  GtkWindow *window;
  GtkStack *pages;
  double painting_since_ms; /* 0 outside a frame */
  double painting_ms;
  double longest_painting_ms;
} Bench;

static void
before_paint_cb (GdkFrameClock *clock)
{
  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_LAYOUT);
}

/* Making the render nodes here keeps our painting out of GTK's phase. */
static void
layout_cb (Bench *self)
{
  g_autoptr (GtkSnapshot) nodes = gtk_snapshot_new ();

  gtk_widget_snapshot_child (GTK_WIDGET (self->window), gtk_window_get_child (self->window), nodes);
  self->painting_since_ms = pv_bench_get_cpu_ms ();
}

static void
after_paint_cb (Bench *self)
{
  if (self->painting_since_ms > 0)
    self->painting_ms += pv_bench_get_cpu_ms () - self->painting_since_ms;
  self->painting_since_ms = 0;
}

static void
set_flag_cb (gpointer flag)
{
  *(gboolean *) flag = TRUE;
}

/* Runs the main loop until the workers are done too, and returns its longest turn. */
static double
settle (Bench *self)
{
  double longest_ms = 0;
  clock_t before;

  do
    {
      gboolean is_due = FALSE;

      before = clock ();
      g_timeout_add_once (QUIET_MS, set_flag_cb, &is_due);
      while (!is_due)
        {
          double start_ms = pv_bench_get_cpu_ms ();

          self->painting_ms = 0;
          g_main_context_iteration (NULL, TRUE);
          longest_ms = MAX (longest_ms, pv_bench_get_cpu_ms () - start_ms - self->painting_ms);
          self->longest_painting_ms = MAX (self->longest_painting_ms, self->painting_ms);
        }
    }
  while (clock () - before > CLOCKS_PER_SEC / 100);
  return longest_ms;
}

static PvSnapshot *
get_snapshot (Bench *self)
{
  return pv_document_get_snapshot (self->document);
}

static void
select_range (Bench *self)
{
  PvRange range = { pv_snapshot_get_frame (get_snapshot (self), 300).start_ns,
                    pv_snapshot_get_frame (get_snapshot (self), 3000).end_ns };

  pv_document_set_selected_range (self->document, &range);
}

static void
reveal_zone (Bench *self)
{
  PvPick pick;

  g_assert_true (pv_pick_next (get_snapshot (self), 0, 4,
                               pv_snapshot_get_frame (get_snapshot (self), 1500).start_ns, &pick));
  pv_document_reveal_span (self->document, &pick);
}

static void
search (Bench *self)
{
  g_autoptr (GRegex) regex = pv_search_compile ("physics", FALSE, NULL);

  pv_focus_set_search (pv_document_get_focus (self->document), regex);
}

static void
filter_threads (Bench *self)
{
  pv_focus_set_threads (pv_document_get_focus (self->document), (const guint32[]){ 0, 1 }, 2);
}

static void
show_all (Bench *self)
{
  PvFocus *focus = pv_document_get_focus (self->document);

  pv_focus_set_threads (focus, NULL, 0);
  pv_focus_set_search (focus, NULL);
  pv_document_set_selected_span (self->document, NULL);
  pv_document_set_selected_range (self->document, NULL);
  pv_document_set_visible_range (self->document, pv_snapshot_get_range (get_snapshot (self)));
}

static void
measure_page (Bench *self, GtkStackPage *page)
{
  static void (*const actions[]) (Bench *) = { NULL,   select_range,   reveal_zone,
                                               search, filter_threads, show_all };

  self->longest_painting_ms = 0;
  g_print ("| %s |", gtk_stack_page_get_title (page));
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      double start_ms = pv_bench_get_cpu_ms ();
      double action_ms;
      double turn_ms;

      if (actions[i] != NULL)
        actions[i](self);
      else
        gtk_stack_set_visible_child (self->pages, gtk_stack_page_get_child (page));
      action_ms = pv_bench_get_cpu_ms () - start_ms;
      turn_ms = settle (self);
      g_print (" %.0f |", MAX (action_ms, turn_ms));
    }
  g_print (" %.0f |\n", self->longest_painting_ms);
}

int
main (int argc, char **argv)
{
  g_autofree char *path = argc > 1 ? g_strdup (argv[1]) : pv_bench_make_capture (N_ZONES);
  g_autoptr (PvSnapshot) snapshot = pv_bench_open (path);
  g_autoptr (GListModel) pages = NULL;
  Bench bench = { 0 };
  GtkWidget *deck;
  GdkFrameClock *clock;

  pv_test_app_init (&argc, &argv);
  bench.document = pv_document_new ();
  pv_document_set_snapshot (bench.document, snapshot);
  bench.window = g_object_new (GTK_TYPE_WINDOW, "default-width", 1280, "default-height", 860,
                               "child", pv_capture_view_new (bench.document), NULL);
  pv_test_focus (bench.window);
  deck = pv_test_find_type (bench.window, PV_TYPE_PAGE_DECK);
  bench.pages = GTK_STACK (gtk_widget_get_template_child (deck, PV_TYPE_PAGE_DECK, "pages"));
  clock = gtk_widget_get_frame_clock (deck);
  g_signal_connect (clock, "before-paint", G_CALLBACK (before_paint_cb), NULL);
  g_signal_connect_data (clock, "layout", G_CALLBACK (layout_cb), &bench, NULL,
                         G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (after_paint_cb), &bench);

  g_print ("| Page | Open | Select range | Go to zone | Search | Filter threads | Clear all | "
           "GTK's drawing |\n"
           "|---|--:|--:|--:|--:|--:|--:|--:|\n");
  pages = G_LIST_MODEL (gtk_stack_get_pages (bench.pages));
  for (guint i = 0; i < g_list_model_get_n_items (pages); i++)
    {
      g_autoptr (GObject) page = g_list_model_get_item (pages, i);

      measure_page (&bench, GTK_STACK_PAGE (page));
    }
  gtk_window_destroy (bench.window);
  g_object_unref (bench.document);
  return pv_test_app_run ();
}
