/* What the benchmarks share. Any failure ends the program. */
#pragma once

#include "model/pv-snapshot.h"

/* Of CPU time on the calling thread, so that other programs disturb it less. */
double pv_bench_get_cpu_ms (void);

/* Samples are doubles, in milliseconds. */
GArray *pv_bench_samples_new (void);
/* Adds the CPU time since START_MS. */
void pv_bench_samples_add_since (GArray *samples, double start_ms);
/* By nearest rank, or 0 when there are none. Sorts SAMPLES. */
double pv_bench_samples_find_percentile (GArray *samples, guint percent);

/* Saves the capture of make-trace as a .pvcap in the scratch folder, and returns its path. Needs
 * $G_TEST_BUILDDIR, which meson sets. */
char *pv_bench_make_capture (guint64 n_zones);
PvSnapshot *pv_bench_open (const char *path);
