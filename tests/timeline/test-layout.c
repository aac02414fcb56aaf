#include "support/pv-random-capture.h"
#include "timeline/pv-layout.h"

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
  g_test_add_func ("/layout/long-ids", test_long_ids);
  g_test_add_func ("/layout/empty", test_empty);
  return g_test_run ();
}
