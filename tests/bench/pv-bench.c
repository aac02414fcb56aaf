#include "bench/pv-bench.h"

#include <gio/gunixinputstream.h>
#include <time.h>

#include "formats/pv-import.h"
#include "support/pv-scratch.h"

double
pv_bench_get_cpu_ms (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

GArray *
pv_bench_samples_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (double));
}

void
pv_bench_samples_add_since (GArray *samples, double start_ms)
{
  double elapsed_ms = pv_bench_get_cpu_ms () - start_ms;

  g_array_append_val (samples, elapsed_ms);
}

static int
compare_samples (gconstpointer a, gconstpointer b)
{
  double difference = *(const double *) a - *(const double *) b;

  return (difference > 0) - (difference < 0);
}

double
pv_bench_samples_find_percentile (GArray *samples, guint percent)
{
  guint rank = (samples->len * percent + 99) / 100;

  g_array_sort (samples, compare_samples);
  return rank > 0 ? g_array_index (samples, double, rank - 1) : 0;
}

PvSnapshot *
pv_bench_open (const char *path)
{
  g_autoptr (GError) error = NULL;
  PvSnapshot *snapshot = pv_import ((const char *[]){ path, NULL }, NULL, &error);

  g_assert_no_error (error);
  return snapshot;
}

/* Through a pipe, because the JSON takes about 100 bytes a zone. */
static PvSnapshot *
import_generated (guint64 n_zones)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *count = g_strdup_printf ("%" G_GUINT64_FORMAT, n_zones);
  g_autofree char *program =
      g_build_filename (g_getenv ("G_TEST_BUILDDIR"), "bench", "make-trace", NULL);
  g_autoptr (GSubprocess) process =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE, &error, program, count, NULL);
  g_autofree char *path = NULL;
  PvSnapshot *snapshot;

  g_assert_no_error (error);
  path = g_strdup_printf ("/dev/fd/%d", g_unix_input_stream_get_fd (G_UNIX_INPUT_STREAM (
                                            g_subprocess_get_stdout_pipe (process))));
  snapshot = pv_bench_open (path);
  g_subprocess_wait_check (process, NULL, &error);
  g_assert_no_error (error);
  return snapshot;
}

char *
pv_bench_make_capture (guint64 n_zones)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PvSnapshot) snapshot = import_generated (n_zones);
  char *path = pv_test_dup_scratch_path ("generated.pvcap");

  g_assert_cmpuint (pv_snapshot_count_zones (snapshot), ==, n_zones);
  pv_pvcap_save (snapshot, path, NULL, NULL, NULL, &error);
  g_assert_no_error (error);
  return path;
}
