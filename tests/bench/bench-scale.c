/* Whether time and memory grow no faster than the input: each command, on a capture and on one
 * with ten times the zones, and with them ten times the names, the threads or the frames. An
 * argument chooses one of those four. */
#include <glib/gstdio.h>
#include <stdio.h>

#include "pv-bench.h"

#define GROWTH 10
#define N_RUNS 3
#define ZONE_NS 5000
#define HITCH_PERIOD 97

typedef struct
{
  guint32 n_frames;
  guint32 n_threads;
  guint32 n_jobs; /* per frame and thread; each is two zones */
  guint32 n_names;
} Shape;

typedef struct
{
  const char *name;
  Shape small;
  Shape large;
} Series;

static const Series all_series[] = {
  { "zones", { 100, 8, 125, 500 }, { 100, 8, 1250, 500 } },
  { "names", { 100, 8, 62, 10000 }, { 100, 8, 620, 100000 } },
  { "threads", { 100, 100, 5, 500 }, { 100, 1000, 5, 500 } },
  { "frames", { 100000, 1, 1, 500 }, { 1000000, 1, 1, 500 } },
};

static void
write_zone (FILE *file, const char *name, guint32 thread, gint64 start_ns, gint64 end_ns)
{
  fprintf (file,
           ",\n{\"name\":\"%s\",\"ph\":\"X\",\"pid\":1,\"tid\":%u,\"ts\":%d.%03d,\"dur\":%d.%03d}",
           name, thread + 1, (int) (start_ns / 1000), (int) (start_ns % 1000),
           (int) ((end_ns - start_ns) / 1000), (int) ((end_ns - start_ns) % 1000));
}

/* A job and the step inside it have a pair of names. Returns its end. */
static gint64
write_job (FILE *file, const Shape *shape, GRand *rand, guint32 thread, gint64 start_ns,
           gboolean is_slow)
{
  gint32 pair = g_rand_int_range (rand, 0, (gint32) shape->n_names / 2);
  gint64 end_ns = start_ns + (gint64) g_rand_int_range (rand, ZONE_NS * 4 / 5, ZONE_NS);
  char name[32];

  end_ns += is_slow ? 2 * ZONE_NS * (gint64) shape->n_jobs : 0;
  g_snprintf (name, sizeof name, "Step %d", pair);
  write_zone (file, name, thread, start_ns + 100, end_ns - 100);
  g_snprintf (name, sizeof name, "Job %d", pair);
  write_zone (file, name, thread, start_ns, end_ns);
  return end_ns;
}

/* Returns its end. */
static gint64
write_frame (FILE *file, const Shape *shape, GRand *rand, gint64 start_ns, gboolean is_hitch)
{
  gint64 end_ns = start_ns;

  for (guint32 thread = 0; thread < shape->n_threads; thread++)
    {
      gint64 time_ns = start_ns;

      for (guint32 job = 0; job < shape->n_jobs; job++)
        time_ns =
            write_job (file, shape, rand, thread, time_ns + 10, is_hitch && thread + job == 0);
      end_ns = MAX (end_ns, time_ns + 10);
    }
  write_zone (file, "Frame", 0, start_ns, end_ns);
  return end_ns;
}

static void
write_trace (const char *path, const Shape *shape)
{
  g_autofree char *partial = g_strconcat (path, ".part", NULL);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  FILE *file = fopen (partial, "w");
  gint64 time_ns = 0;

  g_assert_nonnull (file);
  fputs (
      "[{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":1,\"tid\":1,\"args\":{\"name\":\"Main\"}}",
      file);
  for (guint32 frame = 1; frame <= shape->n_frames; frame++)
    time_ns = write_frame (file, shape, rand, time_ns, frame % HITCH_PERIOD == 0);
  fputs ("]\n", file);
  g_assert_no_errno (fclose (file));
  g_assert_no_errno (g_rename (partial, path));
}

static char *
dup_path (const Shape *shape, const char *extension)
{
  g_autofree char *name =
      g_strdup_printf ("scale-%u-%u-%u-%u.%s", shape->n_frames, shape->n_threads, shape->n_jobs,
                       shape->n_names, extension);

  return pv_bench_dup_input_path (name);
}

/* In this order, since the import makes what the others read. */
static const char *const works[] = { "import", "stats", "tree", "hitches", "compare", "render" };

static PvBenchCost
measure (const char *work, const Shape *shape, guint n_runs)
{
  g_autofree char *json = dup_path (shape, "json");
  g_autofree char *capture = dup_path (shape, "pvcap");
  g_autofree char *picture = dup_path (shape, "png");
  const char *cli = g_getenv ("PV_CLI");
  const char *const *argv = (const char *[]){ cli, work, capture, NULL };
  const char *const import[] = { cli, "convert", json, "-o", capture, NULL };
  const char *const compare[] = { cli, work, capture, capture, NULL };
  const char *const render[] = { cli, work, capture, "-o", picture, NULL };

  if (!g_file_test (json, G_FILE_TEST_EXISTS))
    write_trace (json, shape);
  if (g_str_equal (work, "import"))
    argv = import;
  else if (g_str_equal (work, "compare"))
    argv = compare;
  else if (g_str_equal (work, "render"))
    argv = render;
  return pv_bench_run_repeatedly (argv, NULL, n_runs);
}

static void
report (const Series *series, const char *work)
{
  PvBenchCost small = measure (work, &series->small, N_RUNS);
  PvBenchCost large = measure (work, &series->large, 1);
  g_autofree char *time = g_strdup_printf ("10x %s: %s, CPU time", series->name, work);
  g_autofree char *memory = g_strdup_printf ("10x %s: %s, peak memory", series->name, work);

  pv_bench_report_ratio (time, large.cpu_ms, small.cpu_ms, "ms", GROWTH);
  pv_bench_report_ratio (memory, large.peak_mib, small.peak_mib, "MiB", GROWTH);
}

int
main (int argc, char **argv)
{
  for (gsize i = 0; i < G_N_ELEMENTS (all_series); i++)
    if (argc < 2 || g_str_equal (argv[1], all_series[i].name))
      for (gsize j = 0; j < G_N_ELEMENTS (works); j++)
        report (&all_series[i], works[j]);
  return 0;
}
