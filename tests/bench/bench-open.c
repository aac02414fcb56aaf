/* Times `profviewer-cli render` of whole captures of 10M, 100M and a billion zones, and measures
 * the memory of a browse through each. The browse runs in a child: bench-open CAPTURE. */
#include <locale.h>
#include <math.h>

#include "bench/pv-bench-view.h"
#include "timeline/pv-hit.h"

#define N_RUNS 5
#define N_VIEWS 600
#define SHORTEST_VIEW_NS 1e4
#define MAX_RENDER_MIB 150
#define MAX_BROWSE_MIB 1024

/* Any place, any lanes, and any zoom, with each power of ten as likely as the next. */
static void
choose_view (PvScene *scene, GRand *rand)
{
  PvRange all = pv_snapshot_get_range (scene->snapshot);
  double length_ns = (double) (all.end_ns - all.start_ns);
  double span_ns = exp (g_rand_double_range (rand, log (SHORTEST_VIEW_NS), log (length_ns)));
  gint64 start_ns = all.start_ns + (gint64) (g_rand_double (rand) * (length_ns - span_ns));

  scene->range = (PvRange){ start_ns, start_ns + (gint64) span_ns };
  scene->scroll_y = g_rand_int_range (rand, 0, MAX (scene->layout->height - scene->height, 1));
}

static void
browse (const char *path)
{
  g_autoptr (View) view = view_new (pv_bench_open (path));
  g_autoptr (GRand) rand = g_rand_new_with_seed (8);
  g_autoptr (GArray) paints = pv_bench_samples_new ();
  g_autoptr (GArray) reads = pv_bench_samples_new ();
  g_autoptr (GArray) tips = pv_bench_samples_new ();

  for (int i = 0; i < N_VIEWS; i++)
    {
      g_autoptr (PvTip) tip = NULL;
      double x = g_rand_int_range (rand, PV_GUTTER_WIDTH, VIEW_WIDTH);
      double start_ms;
      PvHit hit;

      choose_view (&view->scene, rand);
      view_show (view, paints, reads);
      start_ms = pv_bench_get_cpu_ms ();
      hit = pv_scene_hit (&view->scene, x, g_rand_int_range (rand, 0, view->scene.height));
      tip = pv_hit_dup_tip (&hit, view->scene.snapshot);
      pv_bench_samples_add_since (tips, start_ms);
    }
  g_print ("  p99 of %d views in CPU ms: %.1f to paint, %.1f to read for it, %.1f for a tooltip\n",
           N_VIEWS, pv_bench_samples_find_percentile (paints, 99),
           pv_bench_samples_find_percentile (reads, 99),
           pv_bench_samples_find_percentile (tips, 99));
}

static PvBenchCost
render (guint64 n_zones)
{
  g_autofree char *capture = pv_bench_make_capture (n_zones);
  g_autofree char *picture = pv_bench_dup_input_path ("render.png");
  const char *argv[] = { g_getenv ("PV_CLI"), "render", capture, "-o", picture, NULL };

  return pv_bench_run_repeatedly (argv, NULL, N_RUNS);
}

static void
measure_browse (const char *work, guint64 n_zones)
{
  g_autofree char *program = pv_bench_dup_program_path ("bench-open");
  g_autofree char *capture = pv_bench_make_capture (n_zones);
  g_autofree char *output_path = pv_bench_dup_input_path ("browse.txt");
  g_autofree char *output = NULL;
  PvBenchCost cost = pv_bench_run ((const char *[]){ program, capture, NULL }, output_path);

  pv_bench_report_limit (work, cost.peak_mib, "MiB", MAX_BROWSE_MIB);
  if (g_file_get_contents (output_path, &output, NULL, NULL))
    g_print ("%s", output);
}

static void
measure (void)
{
  g_autofree char *json = pv_bench_make_json (10 * PV_BENCH_MILLION);
  double line_count_ms = pv_bench_time_line_count (json);
  PvBenchCost small = render (10 * PV_BENCH_MILLION);
  PvBenchCost large = render (100 * PV_BENCH_MILLION);
  PvBenchCost huge = render (1000 * PV_BENCH_MILLION);

  pv_bench_report_ratio ("Open and render 10M zones, against wc -l", small.wall_ms, line_count_ms,
                         "ms", 1.5);
  pv_bench_report_limit ("Open and render 10M zones, memory", small.peak_mib, "MiB",
                         MAX_RENDER_MIB);
  pv_bench_report_ratio ("Open and render 100M zones, against 10M", large.wall_ms, small.wall_ms,
                         "ms", 3);
  pv_bench_report_ratio ("Open and render 1B zones, against 10M", huge.wall_ms, small.wall_ms, "ms",
                         10);
  pv_bench_report_limit ("Open and render 1B zones, memory", huge.peak_mib, "MiB", MAX_BROWSE_MIB);
  measure_browse ("Browse 100M zones, memory", 100 * PV_BENCH_MILLION);
  measure_browse ("Browse 1B zones, memory", 1000 * PV_BENCH_MILLION);
}

int
main (int argc, char **argv)
{
  setlocale (LC_ALL, "");
  if (argc > 1)
    browse (argv[1]);
  else
    measure ();
  return 0;
}
