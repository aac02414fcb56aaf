#include "support/pv-random-capture.h"
#include "timeline/pv-hit.h"

#define N_THREADS 6

static const PvTestShape shape = { .n_threads = N_THREADS,
                                   .n_sites = 5,
                                   .n_zones = 600,
                                   .max_depth = 6,
                                   .max_step_ns = 100,
                                   .with_runs = TRUE };

static void
compare_lookups_with_scan (const PvLayout *layout, int y)
{
  const PvGroup *group = NULL;
  const PvLane *lane = NULL;
  guint32 expected_row = 0;
  guint32 row = 0;

  for (const PvGroup *g = layout->groups; g < layout->groups + layout->n_groups; g++)
    if (y >= g->y && y < g->y + g->height)
      {
        g_assert_null (group);
        group = g;
      }
  for (const PvLane *l = layout->lanes; l < layout->lanes + layout->n_lanes; l++)
    for (int r = 0; r < (int) l->n_rows; r++)
      if (y >= l->y + r * l->row_height && y < l->y + (r + 1) * l->row_height)
        {
          g_assert_null (lane);
          lane = l;
          expected_row = r;
        }

  g_assert_cmpint (group != NULL, ==, y >= 0 && y < layout->height);
  g_assert_true (pv_layout_find_group (layout, y) == group);
  g_assert_true (pv_layout_find_lane (layout, y, &row) == lane);
  g_assert_cmpuint (row, ==, expected_row);
}

static guint32
count_rows (const PvLayout *layout, const PvSnapshot *snapshot, guint32 thread)
{
  guint32 n_rows = 0;

  for (guint32 track = 0; track < pv_snapshot_get_n_tracks (snapshot); track++)
    if (pv_track_get_group (pv_snapshot_get_track (snapshot, track)) == thread)
      {
        const PvLane *lane = pv_layout_find_track (layout, track);

        n_rows += lane != NULL ? lane->n_rows : 0;
      }
  return n_rows;
}

static void
test_arrangements (void)
{
  for (guint32 seed = 0; seed < 20; seed++)
    {
      g_autoptr (PvTestCapture) capture = pv_test_capture_new (seed, &shape);
      g_autoptr (PvArrangement) arrangement = pv_arrangement_new ();
      g_autoptr (PvLayout) layout = NULL;
      guint32 hidden = seed % N_THREADS;
      guint32 collapsed = (seed + 2) % N_THREADS;

      pv_arrangement_set_hidden (arrangement, hidden, TRUE);
      pv_arrangement_set_collapsed (arrangement, collapsed, TRUE);
      layout = pv_layout_new (capture->snapshot, arrangement);

      g_assert_cmpuint (layout->n_groups, ==, N_THREADS);
      g_assert_cmpuint (layout->groups[0].id, ==, PV_GROUP_CORES);
      g_assert_cmpuint (count_rows (layout, capture->snapshot, hidden), ==, 0);
      g_assert_cmpuint (count_rows (layout, capture->snapshot, collapsed), ==, 1);
      for (guint i = 0; i < capture->zones->len; i++)
        {
          const PvTestZone *zone = &g_array_index (capture->zones, PvTestZone, i);

          if (zone->thread != hidden && zone->thread != collapsed)
            g_assert_cmpuint (pv_layout_find_track (layout, zone->track)->n_rows, >, zone->depth);
        }
      for (int y = -2; y < layout->height + 2; y++)
        compare_lookups_with_scan (layout, y);
    }
}

static void
assert_titles (const PvSnapshot *snapshot, const PvArrangement *arrangement, const char *expected)
{
  g_autoptr (PvLayout) layout = pv_layout_new (snapshot, arrangement);
  g_autoptr (GString) titles = g_string_new (NULL);

  for (guint i = 0; i < layout->n_groups; i++)
    {
      g_autofree char *title = pv_group_dup_title (&layout->groups[i], snapshot);

      g_string_append_printf (titles, "%s;", title);
    }
  g_assert_cmpstr (titles->str, ==, expected);
  for (int y = -2; y < layout->height + 2; y++)
    compare_lookups_with_scan (layout, y);
}

static void
test_folded (void)
{
  static const char *const names[] = { "a", "work", "b" };
  g_autoptr (PvBuilder) builder = pv_builder_new ();
  g_autoptr (PvArrangement) arrangement = pv_arrangement_new ();
  g_autoptr (PvSnapshot) snapshot = NULL;
  guint32 site = pv_builder_intern_site (builder, &(PvSite){ .name = "zone" });

  for (guint32 i = 0; i < G_N_ELEMENTS (names); i++)
    {
      guint32 thread = pv_builder_intern_thread (
          builder, pv_builder_intern_process (builder, names[i]), names[i]);
      guint32 track = pv_builder_intern_track (builder, PV_TRACK_ZONES, thread, 0);

      pv_builder_set_thread_name (builder, thread, names[i]);
      pv_builder_set_thread_folded (builder, thread, i != 1);
      pv_builder_begin (builder, track, 0, site);
      pv_builder_end (builder, track, 1, NULL);
    }
  snapshot = pv_builder_finish (builder);

  assert_titles (snapshot, arrangement, "work;2 folded threads;");
  pv_arrangement_set_collapsed (arrangement, 2, FALSE);
  assert_titles (snapshot, arrangement, "work;2 folded threads;b;");
  pv_arrangement_set_collapsed (arrangement, PV_GROUP_FOLDED, FALSE);
  assert_titles (snapshot, arrangement, "work;2 folded threads;a;b;");
  pv_arrangement_set_collapsed (arrangement, PV_GROUP_FOLDED, TRUE);
  assert_titles (snapshot, arrangement, "work;2 folded threads;");
  pv_arrangement_set_hidden (arrangement, 0, TRUE);
  pv_arrangement_set_collapsed (arrangement, 2, FALSE);
  assert_titles (snapshot, arrangement, "work;b;");
}

static void
test_moves (void)
{
  g_autoptr (PvTestCapture) capture = pv_test_capture_new (1, &shape);
  g_autoptr (PvArrangement) arrangement = pv_arrangement_new ();
  g_autoptr (PvLayout) layout = pv_layout_new (capture->snapshot, arrangement);
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint i = 0; i < layout->n_groups; i++)
    g_array_append_val (order, layout->groups[i].id);

  for (int round = 0; round < 200; round++)
    {
      int from = g_rand_int_range (rand, 0, (int) order->len);
      int to = g_rand_int_range (rand, 0, (int) order->len);
      const PvGroup *group = &layout->groups[from];
      guint32 id = group->id;

      pv_layout_move (layout, group, pv_layout_find_drop (layout, group, layout->groups[to].y),
                      arrangement);
      g_array_remove_index (order, from);
      g_array_insert_val (order, to, id);

      pv_arrangement_set_pinned (arrangement, id, TRUE);
      pv_layout_unref (layout);
      layout = pv_layout_new (capture->snapshot, arrangement);
      g_assert_cmpuint (layout->groups[0].id, ==, id);
      g_assert_cmpint (layout->pinned_height, ==, layout->groups[0].height);

      pv_arrangement_set_pinned (arrangement, id, FALSE);
      pv_layout_unref (layout);
      layout = pv_layout_new (capture->snapshot, arrangement);
      for (guint i = 0; i < order->len; i++)
        g_assert_cmpuint (layout->groups[i].id, ==, g_array_index (order, guint32, i));
    }
}

static PvHit
hit_track (const PvScene *scene, guint32 track, int x)
{
  return pv_scene_hit (
      scene, PV_GUTTER_WIDTH + x,
      pv_scene_y_from_layout (scene, pv_layout_find_track (scene->layout, track)->y));
}

static void
test_processes (void)
{
  g_autoptr (PvBuilder) builder = pv_builder_new ();
  g_autoptr (PvArrangement) arrangement = pv_arrangement_new ();
  g_autoptr (PvSnapshot) snapshot = NULL;
  g_autoptr (PvLayout) layout = NULL;
  guint32 site = pv_builder_intern_site (builder, &(PvSite){ .name = "name" });
  guint32 first = pv_builder_intern_process (builder, "1");
  guint32 second = pv_builder_intern_process (builder, "2");
  guint32 counter = pv_builder_intern_track (builder, PV_TRACK_COUNTER, first, site);
  guint32 async = pv_builder_intern_track (builder, PV_TRACK_ASYNC, second, 0);
  guint32 marks = pv_builder_intern_track (builder, PV_TRACK_INSTANTS, PV_NONE, 0);
  PvScene scene = { .range = { 0, 1000 }, .width = PV_GUTTER_WIDTH + 1000, .height = 500 };

  pv_builder_add_sample (builder, counter, 100, 7);
  pv_builder_add_sample (builder, counter, 500, 9);
  pv_builder_begin (builder, async, 0, site);
  pv_builder_end (builder, async, 1000, NULL);
  pv_builder_begin (builder, marks, 300, site);
  pv_builder_end (builder, marks, 300, NULL);
  scene.snapshot = snapshot = pv_builder_finish (builder);
  scene.layout = layout = pv_layout_new (snapshot, arrangement);

  g_assert_cmpint (hit_track (&scene, counter, 50).kind, ==, PV_HIT_NOTHING);
  g_assert_cmpfloat (hit_track (&scene, counter, 499).span.value, ==, 7);
  g_assert_cmpfloat (hit_track (&scene, counter, 500).span.value, ==, 9);
  g_assert_cmpint (hit_track (&scene, marks, 296).span.start_ns, ==, 300);
  g_assert_cmpint (hit_track (&scene, marks, 320).kind, ==, PV_HIT_NOTHING);

  assert_titles (snapshot, arrangement, "Events;Process 1;Counters;Process 2;Async;");
  pv_layout_move (layout, &layout->groups[3], &layout->groups[0], arrangement);
  assert_titles (snapshot, arrangement, "Process 2;Async;Events;Process 1;Counters;");
  pv_arrangement_set_collapsed (arrangement, PV_GROUP_PROCESS + second, TRUE);
  pv_arrangement_set_hidden (arrangement, PV_GROUP_PROCESS + first, TRUE);
  assert_titles (snapshot, arrangement, "Process 2;Events;");
}

static void
test_long_ids (void)
{
  g_autoptr (PvBuilder) builder = pv_builder_new ();
  guint32 process = pv_builder_intern_process (builder, "1");
  PvGroup narrow = { .id = pv_builder_intern_thread (builder, process, "4294967295") };
  PvGroup wide = { .id = pv_builder_intern_thread (builder, process, "140737345971968") };
  g_autoptr (PvSnapshot) snapshot = pv_builder_finish (builder);
  g_autofree char *whole = pv_group_dup_title (&narrow, snapshot);
  g_autofree char *shortened = pv_group_dup_title (&wide, snapshot);

  g_assert_cmpstr (whole, ==, "Thread 4294967295");
  g_assert_cmpstr (shortened, ==, "Thread …5971968");
}

static void
test_empty (void)
{
  g_autoptr (PvBuilder) builder = pv_builder_new ();
  g_autoptr (PvSnapshot) snapshot = pv_builder_finish (builder);
  g_autoptr (PvArrangement) arrangement = pv_arrangement_new ();
  g_autoptr (PvLayout) layout = pv_layout_new (snapshot, arrangement);

  g_assert_cmpint (layout->height, ==, 0);
  g_assert_null (pv_layout_find_group (layout, 0));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/layout/arrangements", test_arrangements);
  g_test_add_func ("/layout/folded", test_folded);
  g_test_add_func ("/layout/moves", test_moves);
  g_test_add_func ("/layout/processes", test_processes);
  g_test_add_func ("/layout/long-ids", test_long_ids);
  g_test_add_func ("/layout/empty", test_empty);
  return g_test_run ();
}
