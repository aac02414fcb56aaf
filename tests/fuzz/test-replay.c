/* Runs each fuzz target on its seeds and on what fuzzing has found, with no libFuzzer. */
#include "formats/pv-decoder.h"
#include "fuzz/pv-fuzz.h"

static GPtrArray *samples;

/* A target whose seeds are all refused would only ever test the first check of its parser. */
static void
test_seeds (gconstpointer target)
{
  g_autoptr (GPtrArray) seeds = pv_fuzz_list_seeds (target, samples);
  guint n_accepted = 0;

  for (guint i = 0; i < seeds->len; i++)
    n_accepted += pv_fuzz_run (target, g_bytes_get_data (seeds->pdata[i], NULL),
                               g_bytes_get_size (seeds->pdata[i]));
  g_test_message ("%u of %u seeds were accepted", n_accepted, seeds->len);
  g_assert_cmpuint (n_accepted, >, 0);
}

static void
test_edges (void)
{
  for (guint32 seed = 0; seed < (g_test_slow () ? 5000 : 128); seed++)
    {
      g_autoptr (PvSnapshot) snapshot = pv_fuzz_new_edge_capture (seed);
      PvRange range = pv_snapshot_get_range (snapshot);

      g_assert_cmpint (range.start_ns, >=, -PV_MAX_TIME_NS);
      g_assert_cmpint (range.end_ns, <=, PV_MAX_TIME_NS);
      pv_fuzz_examine (snapshot, seed / 4 * 33 % (seed % 3 ? 32 : 256));
    }
}

static const PvFuzzTarget *
find_target (const char *name, const char *format)
{
  const PvFuzzTarget *target;

  for (guint i = 0; (target = pv_fuzz_get_target (i)) != NULL; i++)
    if (name != NULL ? g_str_equal (target->name, name) : g_strcmp0 (target->format, format) == 0)
      break;
  return target;
}

static void
test_each_format_has_a_target (void)
{
  for (guint i = 0; i < samples->len; i++)
    {
      gsize length;
      const guint8 *bytes = g_bytes_get_data (samples->pdata[i], &length);
      const PvFormat *format = pv_format_detect (bytes, MIN (length, PV_DETECT_BYTES));

      if (format != NULL)
        g_assert_nonnull (find_target (NULL, format->id));
    }
}

/* A finding is named TARGET.FAULT. The checks are those of the target and of the sanitizers. */
static void
test_finding (gconstpointer name)
{
  g_auto (GStrv) parts = g_strsplit (name, ".", 2);
  const PvFuzzTarget *target = find_target (parts[0], NULL);
  g_autofree char *contents = NULL;
  gsize length;

  g_assert_nonnull (target);
  g_assert_true (g_file_get_contents (
      g_test_get_filename (G_TEST_DIST, "fuzz", "findings", name, NULL), &contents, &length, NULL));
  pv_fuzz_run (target, (const guint8 *) contents, length);
}

int
main (int argc, char **argv)
{
  g_autofree char *findings_folder = NULL;
  g_autoptr (GDir) findings = NULL;

  g_test_init (&argc, &argv, NULL);
  findings_folder = g_test_build_filename (G_TEST_DIST, "fuzz", "findings", NULL);
  samples = pv_fuzz_list_samples (g_test_get_dir (G_TEST_DIST));

  g_test_add_func ("/fuzz/edges", test_edges);
  g_test_add_func ("/fuzz/each-format-has-a-target", test_each_format_has_a_target);
  for (guint i = 0; pv_fuzz_get_target (i) != NULL; i++)
    {
      g_autofree char *path = g_strconcat ("/fuzz/seeds/", pv_fuzz_get_target (i)->name, NULL);

      g_test_add_data_func (path, pv_fuzz_get_target (i), test_seeds);
    }

  findings = g_dir_open (findings_folder, 0, NULL);
  for (const char *name; (name = g_dir_read_name (findings)) != NULL;)
    {
      g_autofree char *path = g_strconcat ("/fuzz/findings/", name, NULL);

      g_test_add_data_func (path, g_intern_string (name), test_finding);
    }
  return g_test_run ();
}
