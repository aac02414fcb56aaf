#include "support/pv-random-capture.h"
#include "timeline/pv-flame-scene.h"

#define WIDTH 400
#define HEIGHT 100

static PvFlame *
new_flame (guint32 seed)
{
  g_autoptr (PvTestCapture) capture = pv_test_capture_new (
      seed,
      &(PvTestShape){
          .n_threads = 3, .n_sites = 6, .n_zones = 20000, .max_depth = 9, .max_step_ns = 50 });
  g_autoptr (PvCallTree) tree =
      pv_call_tree_new (capture->snapshot, NULL, PV_CALL_TREE_PER_THREAD, NULL);

  return pv_flame_new (tree, NULL);
}

static guint32
find_by_brute_force (const PvFlame *flame, guint32 row, double position)
{
  guint32 n_nodes = 0;
  const PvCallNode *nodes = pv_call_tree_get_nodes (pv_flame_get_tree (flame), &n_nodes);

  for (guint32 id = 0; id < n_nodes; id++)
    {
      double start = pv_flame_get_span (flame, id).start;

      if (nodes[id].depth == row && start <= position
          && position < start + (double) nodes[id].total)
        return id;
    }
  return PV_NONE;
}

/* Each node has a colour of its own. */
static PvColor
get_id_color (G_GNUC_UNUSED const PvFlame *flame, guint32 node,
              G_GNUC_UNUSED const PvPalette *palette, gpointer n_bars)
{
  ++*(guint *) n_bars;
  return 0xff000000 | node;
}

/* What is painted at a place is what is hit there, and thin bars cost nothing. */
static void
test_paint_and_hit (void)
{
  static const PvFlameStyle style = { .get_color = get_id_color };
  g_autoptr (PvLabels) labels = pv_labels_new (NULL, 1);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  const PvColor *pixels = (const PvColor *) cairo_image_surface_get_data (surface);
  guint n_compared = 0;

  for (guint32 seed = 0; seed < 4; seed++)
    {
      g_autoptr (PvFlame) flame = new_flame (seed);
      guint n_bars = 0;
      PvFlameScene scene = { .flame = flame,
                             .style = &style,
                             .style_data = &n_bars,
                             .window = pv_flame_get_span (flame, seed == 0 ? PV_NONE : seed * 4),
                             .width = WIDTH,
                             .height = HEIGHT,
                             .scroll_y = (int) seed * PV_FLAME_ROW_HEIGHT,
                             .selected = PV_NONE,
                             .hovered = PV_NONE };
      PvCanvas canvas;

      pv_canvas_begin (&canvas, surface, (PvBox){ 0, 0, WIDTH, HEIGHT }, 1, pv_palette_get (FALSE),
                       labels);
      pv_flame_scene_paint (&scene, &canvas);
      pv_canvas_end (&canvas);
      g_assert_cmpuint (n_bars, <=, (WIDTH + 2) * (HEIGHT / PV_FLAME_ROW_HEIGHT + 1));

      for (int y = 0; y < HEIGHT; y += PV_FLAME_ROW_HEIGHT)
        for (int x = 0; x < WIDTH; x += 3)
          {
            guint32 hit = pv_flame_scene_hit (&scene, x + 0.5, y);
            PvColor pixel = pixels[y * WIDTH + x];

            g_assert_cmpuint (hit, ==,
                              find_by_brute_force (flame,
                                                   (y + scene.scroll_y) / PV_FLAME_ROW_HEIGHT,
                                                   pv_flame_scene_get_position (&scene, x + 0.5)));
            if (pixel >> 16 != 0xff00)
              continue;
            g_assert_cmpuint (pixel & 0xffff, ==, hit);
            n_compared++;
          }
    }
  g_assert_cmpuint (n_compared, >, 500);
  cairo_surface_destroy (surface);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/flame-scene/paint-and-hit", test_paint_and_hit);
  return g_test_run ();
}
