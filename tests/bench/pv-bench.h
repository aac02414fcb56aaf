/* What the benchmarks share. Any failure ends the program. They need $G_TEST_BUILDDIR, which is
 * the build's tests folder, and $PV_CLI; meson sets both. */
#pragma once

#include "model/pv-snapshot.h"

#define PV_BENCH_MILLION G_GUINT64_CONSTANT (1000000)

/* Of CPU time on the calling thread, so that other programs disturb it less. */
double pv_bench_get_cpu_ms (void);
double pv_bench_get_wall_ms (void);

/* Samples are doubles, in milliseconds. */
GArray *pv_bench_samples_new (void);
/* Adds the CPU time since START_MS. */
void pv_bench_samples_add_since (GArray *samples, double start_ms);
/* By nearest rank, or 0 when there are none. Sorts SAMPLES. */
double pv_bench_samples_find_percentile (GArray *samples, guint percent);

/* Inputs are made once, and kept in $PV_BENCH_INPUTS or else in the build folder. */
char *pv_bench_dup_input_path (const char *name);
/* The path of make-trace's JSON. */
char *pv_bench_make_json (guint64 n_zones);
/* The path of the same as a .pvcap. Above 10M zones it is those 10M, repeated in time. */
char *pv_bench_make_capture (guint64 n_zones);
/* A program in the benchmarks' build folder. */
char *pv_bench_dup_program_path (const char *name);
PvSnapshot *pv_bench_open (const char *path);

typedef struct
{
  double wall_ms;
  double cpu_ms;
  double peak_mib; /* never less than the caller's own resident memory */
} PvBenchCost;

/* The command must succeed. Its standard output goes to OUTPUT_PATH, or nowhere for NULL. */
PvBenchCost pv_bench_run (const char *const *argv, const char *output_path);
/* The medians of N_RUNS. */
PvBenchCost pv_bench_run_repeatedly (const char *const *argv, const char *output_path,
                                     guint n_runs);
/* The median wall time of `wc -l`, with the file in the page cache. */
double pv_bench_time_line_count (const char *path);

/* One line: the figure, its baseline, their ratio, and whether that is at most MAX_RATIO. */
void pv_bench_report_ratio (const char *work, double figure, double baseline, const char *unit,
                            double max_ratio);
/* One line for a figure whose target is absolute. */
void pv_bench_report_limit (const char *work, double figure, const char *unit, double max_figure);
