/* Times the timeline's painter while panning at every scale: bench-paint [CAPTURE].
 * docs/performance.md explains the columns. */
#include <locale.h>

#include "analysis/pv-units.h"
#include "bench/pv-bench.h"
#include "timeline/pv-painter.h"

#define N_ZONES 10000000
#define WIDTH 1920
#define HEIGHT 1080
#define N_STEPS 200
#define STEP_PIXELS 40
#define STEPS_PER_BASELINE 10
#define ZOOM_FACTOR 4

typedef struct
{
  PvScene scene;
  PvPainter *painter;
  PvLabels *labels;
  cairo_surface_t *surface;
  GArray *paints;
  GArray *reads;
  GArray *baselines;
} Pan;

typedef struct
{
  PvBox box;
  PvColor color;
} Rectangle;

static void
paint (const Pan *self, GArray *missing)
{
  double start_ms = pv_bench_get_cpu_ms ();
  PvCanvas canvas;

  pv_canvas_begin (&canvas, self->surface, (PvBox){ 0, 0, WIDTH, HEIGHT }, 1,
                   pv_palette_get (FALSE), self->labels);
  pv_painter_paint (self->painter, &canvas, &self->scene, missing);
  pv_canvas_end (&canvas);
  pv_bench_samples_add_since (self->paints, start_ms);
}

static void
ignore_rows (G_GNUC_UNUSED const PvRows *rows, G_GNUC_UNUSED gpointer data)
{
}

/* As the window does: paints what is in memory, reads the rest, and paints again. */
static void
show_view (const Pan *self)
{
  g_autoptr (GArray) missing = g_array_new (FALSE, FALSE, sizeof (PvRowsRequest));
  double start_ms;

  paint (self, missing);
  if (missing->len == 0)
    return;

  start_ms = pv_bench_get_cpu_ms ();
  for (guint i = 0; i < missing->len; i++)
    {
      const PvRowsRequest *request = &g_array_index (missing, PvRowsRequest, i);

      pv_snapshot_visit_rows (self->scene.snapshot, request->track, request->range,
                              request->resolution_ns, PV_READ_BLOCKING, ignore_rows, NULL);
    }
  pv_bench_samples_add_since (self->reads, start_ms);
  paint (self, NULL);
}

/* The stretches of one colour in a row's top line, which no label reaches. */
static void
trace_row (const Pan *self, int y, int height, GArray *rectangles)
{
  const PvColor *pixels =
      (const PvColor *) cairo_image_surface_get_data (self->surface) + y * WIDTH;

  for (int start = PV_GUTTER_WIDTH, end = start; start < WIDTH; start = end)
    {
      while (end < WIDTH && pixels[end] == pixels[start])
        end++;
      if (pixels[start] != pv_palette_get (FALSE)->background)
        g_array_append_vals (rectangles,
                             &(Rectangle){ { start, y, end - start, height }, pixels[start] }, 1);
    }
}

static GArray *
trace_rectangles (const Pan *self)
{
  const PvLayout *layout = self->scene.layout;
  GArray *rectangles = g_array_new (FALSE, FALSE, sizeof (Rectangle));

  for (const PvLane *lane = layout->lanes; lane < layout->lanes + layout->n_lanes; lane++)
    for (int row = 0; row < (int) lane->n_rows; row++)
      {
        int y = pv_scene_get_header_height (&self->scene) + lane->y + row * lane->row_height;

        if (y < HEIGHT)
          trace_row (self, y, lane->row_height - 1, rectangles);
      }
  return rectangles;
}

static void
set_color (cairo_t *cr, PvColor color)
{
  cairo_set_source_rgb (cr, (color >> 16 & 255) / 255.0, (color >> 8 & 255) / 255.0,
                        (color & 255) / 255.0);
}

/* Draws the last painting's rectangles again with cairo, and returns their number. */
static guint
paint_baseline (const Pan *self)
{
  g_autoptr (GArray) rectangles = trace_rectangles (self);
  double start_ms = pv_bench_get_cpu_ms ();
  cairo_t *cr = cairo_create (self->surface);

  set_color (cr, pv_palette_get (FALSE)->background);
  cairo_paint (cr);
  for (guint i = 0; i < rectangles->len; i++)
    {
      const Rectangle *r = &g_array_index (rectangles, Rectangle, i);

      set_color (cr, r->color);
      cairo_rectangle (cr, r->box.x, r->box.y, r->box.width, r->box.height);
      cairo_fill (cr);
    }
  cairo_destroy (cr);
  pv_bench_samples_add_since (self->baselines, start_ms);
  return rectangles->len;
}

static void
print_row (const Pan *self, gint64 span_ns, guint n_rectangles)
{
  g_autofree char *span = pv_format_duration (span_ns);
  double median_ms = pv_bench_samples_find_percentile (self->paints, 50);
  double baseline_ms = pv_bench_samples_find_percentile (self->baselines, 50);

  g_print ("| %s | %u | %.2f | %.2f | %.2f | %.2f | %.1f |\n", span, n_rectangles, median_ms,
           pv_bench_samples_find_percentile (self->paints, 99), baseline_ms,
           median_ms / baseline_ms, pv_bench_samples_find_percentile (self->reads, 100));
}

/* Turns round at the ends of the capture. */
static void
sweep (Pan *self, PvRange view)
{
  PvViewport viewport = { view, WIDTH - PV_GUTTER_WIDTH };
  PvRange capture = pv_snapshot_get_range (self->scene.snapshot);
  double pixels = STEP_PIXELS;
  guint n_rectangles = 0;

  for (int step = 0; step < N_STEPS; step++)
    {
      self->scene.range = viewport.range;
      show_view (self);
      if (step % STEPS_PER_BASELINE == 0)
        n_rectangles += paint_baseline (self);

      viewport.range = pv_viewport_pan (&viewport, pixels, capture);
      if (viewport.range.start_ns == self->scene.range.start_ns)
        pixels = -pixels;
    }
  print_row (self, pv_viewport_get_span (&viewport), n_rectangles / self->baselines->len);
}

/* Opens the file anew, so that nothing is in memory from the scale before. */
static void
measure_scale (const char *path, PvRange view)
{
  g_autoptr (PvSnapshot) snapshot = pv_bench_open (path);
  g_autoptr (PvArrangement) arrangement = pv_arrangement_new ();
  g_autoptr (PvLayout) layout = pv_layout_new (snapshot, arrangement);
  g_autoptr (PvPainter) painter = pv_painter_new ();
  g_autoptr (PvLabels) labels = pv_labels_new (NULL, 1);
  g_autoptr (GArray) paints = pv_bench_samples_new ();
  g_autoptr (GArray) reads = pv_bench_samples_new ();
  g_autoptr (GArray) baselines = pv_bench_samples_new ();
  Pan pan = { { .snapshot = snapshot, .layout = layout, .width = WIDTH, .height = HEIGHT },
              painter,
              labels,
              cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT),
              paints,
              reads,
              baselines };

  sweep (&pan, view);
  cairo_surface_destroy (pan.surface);
}

/* A quarter into the middle frame, since the middle itself may fall where every thread is idle. */
static gint64
find_busy_time (const PvSnapshot *snapshot)
{
  guint32 n_frames = pv_snapshot_get_n_frames (snapshot);
  PvRange range = n_frames > 0 ? pv_snapshot_get_frame (snapshot, n_frames / 2)
                               : pv_snapshot_get_range (snapshot);

  return range.start_ns + (range.end_ns - range.start_ns) / 4;
}

int
main (int argc, char **argv)
{
  g_autofree char *path = NULL;
  g_autoptr (PvSnapshot) snapshot = NULL;
  PvRange all;
  gint64 middle_ns;
  double start_ms;

  setlocale (LC_ALL, "");
  path = argc > 1 ? g_strdup (argv[1]) : pv_bench_make_capture (N_ZONES);
  start_ms = pv_bench_get_cpu_ms ();
  snapshot = pv_bench_open (path);
  g_print ("Opened %" G_GUINT64_FORMAT " zones in %.1f ms. Times are CPU ms, at %dx%d.\n\n",
           pv_snapshot_count_zones (snapshot), pv_bench_get_cpu_ms () - start_ms, WIDTH, HEIGHT);
  g_print ("| View | Rectangles | Median | p99 | cairo_fill | Ratio | Longest read |\n"
           "|--:|--:|--:|--:|--:|--:|--:|\n");

  all = pv_snapshot_get_range (snapshot);
  middle_ns = find_busy_time (snapshot);
  for (gint64 half_ns = (all.end_ns - all.start_ns) / 2; half_ns >= PV_VIEWPORT_MIN_SPAN_NS;
       half_ns /= ZOOM_FACTOR)
    measure_scale (path, (PvRange){ middle_ns - half_ns, middle_ns + half_ns });
  return 0;
}
