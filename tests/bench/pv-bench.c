#include "bench/pv-bench.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

#include "formats/pv-import.h"

#define N_BASELINE_RUNS 5

double
pv_bench_get_cpu_ms (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

double
pv_bench_get_wall_ms (void)
{
  return (double) g_get_monotonic_time () / 1e3;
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

char *
pv_bench_dup_program_path (const char *name)
{
  return g_build_filename (g_getenv ("G_TEST_BUILDDIR"), "bench", name, NULL);
}

char *
pv_bench_dup_input_path (const char *name)
{
  const char *chosen = g_getenv ("PV_BENCH_INPUTS");
  g_autofree char *folder =
      chosen != NULL ? g_strdup (chosen) : pv_bench_dup_program_path ("inputs");

  g_assert_no_errno (g_mkdir_with_parents (folder, 0755));
  return g_build_filename (folder, name, NULL);
}

static char *
dup_generated_path (guint64 n_zones, const char *suffix)
{
  g_autofree char *name = g_strdup_printf ("%" G_GUINT64_FORMAT "%s", n_zones, suffix);

  return pv_bench_dup_input_path (name);
}

char *
pv_bench_make_json (guint64 n_zones)
{
  char *path = dup_generated_path (n_zones, ".json");
  g_autofree char *partial = g_strdup_printf ("%s.%d", path, getpid ());
  g_autofree char *program = pv_bench_dup_program_path ("make-trace");
  g_autofree char *count = g_strdup_printf ("%" G_GUINT64_FORMAT, n_zones);

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    {
      pv_bench_run ((const char *[]){ program, count, NULL }, partial);
      g_assert_no_errno (g_rename (partial, path));
    }
  return path;
}

char *
pv_bench_make_capture (guint64 n_zones)
{
  char *path = dup_generated_path (n_zones, ".pvcap");
  guint64 n_original = MIN (n_zones, 10 * PV_BENCH_MILLION);
  g_autofree char *times = g_strdup_printf ("%" G_GUINT64_FORMAT, n_zones / n_original);
  g_autofree char *program = pv_bench_dup_program_path ("repeat-capture");
  g_autofree char *partial = g_strdup_printf ("%s.%d.pvcap", path, getpid ());
  g_autofree char *original = NULL;

  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return path;
  g_assert_cmpuint (n_zones % n_original, ==, 0);
  original = pv_bench_make_json (n_original);
  if (n_zones == n_original)
    pv_bench_run ((const char *[]){ g_getenv ("PV_CLI"), "convert", original, "-o", partial, NULL },
                  NULL);
  else
    pv_bench_run ((const char *[]){ program, original, times, partial, NULL }, NULL);
  g_assert_no_errno (g_rename (partial, path));
  return path;
}

PvSnapshot *
pv_bench_open (const char *path)
{
  g_autoptr (GError) error = NULL;
  PvSnapshot *snapshot = pv_import ((const char *[]){ path, NULL }, NULL, &error);

  g_assert_no_error (error);
  return snapshot;
}

static double
to_ms (struct timeval time)
{
  return (double) time.tv_sec * 1e3 + (double) time.tv_usec / 1e3;
}

PvBenchCost
pv_bench_run (const char *const *argv, const char *output_path)
{
  int output = g_open (output_path != NULL ? output_path : "/dev/null",
                       O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
  double start_ms = pv_bench_get_wall_ms ();
  g_autoptr (GError) error = NULL;
  struct rusage usage;
  GPid child = 0;
  int status;

  g_assert_no_errno (output);
  g_spawn_async_with_fds (NULL, (char **) argv, NULL,
                          G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &child, -1,
                          output, -1, &error);
  g_assert_no_error (error);
  g_assert_no_errno (wait4 (child, &status, 0, &usage));
  g_spawn_check_wait_status (status, &error);
  g_assert_no_error (error);
  close (output);
  return (PvBenchCost){ .wall_ms = pv_bench_get_wall_ms () - start_ms,
                        .cpu_ms = to_ms (usage.ru_utime) + to_ms (usage.ru_stime),
                        .peak_mib = (double) usage.ru_maxrss / 1024 };
}

PvBenchCost
pv_bench_run_repeatedly (const char *const *argv, const char *output_path, guint n_runs)
{
  g_autoptr (GArray) wall = pv_bench_samples_new ();
  g_autoptr (GArray) cpu = pv_bench_samples_new ();
  g_autoptr (GArray) peak = pv_bench_samples_new ();

  for (guint i = 0; i < n_runs; i++)
    {
      PvBenchCost cost = pv_bench_run (argv, output_path);

      g_array_append_val (wall, cost.wall_ms);
      g_array_append_val (cpu, cost.cpu_ms);
      g_array_append_val (peak, cost.peak_mib);
    }
  return (PvBenchCost){ pv_bench_samples_find_percentile (wall, 50),
                        pv_bench_samples_find_percentile (cpu, 50),
                        pv_bench_samples_find_percentile (peak, 50) };
}

double
pv_bench_time_line_count (const char *path)
{
  return pv_bench_run_repeatedly ((const char *[]){ "wc", "-l", path, NULL }, NULL, N_BASELINE_RUNS)
      .wall_ms;
}

void
pv_bench_report_ratio (const char *work, double figure, double baseline, const char *unit,
                       double max_ratio)
{
  g_print ("%-52s %9.2f %s, baseline %.2f: %.2fx, target %gx: %s\n", work, figure, unit, baseline,
           figure / baseline, max_ratio, figure <= max_ratio * baseline ? "met" : "MISSED");
}

void
pv_bench_report_limit (const char *work, double figure, const char *unit, double max_figure)
{
  g_print ("%-52s %9.2f %s, target %g: %s\n", work, figure, unit, max_figure,
           figure <= max_figure ? "met" : "MISSED");
}
