/* libFuzzer's entry points. PV_FUZZ_TARGET names the target; without it, the names are printed.
 * Given the path of tests/ in PV_FUZZ_TESTS, it first writes the seeds to its last argument. */
#include <stdint.h>
#include <stdlib.h>

#include "fuzz/pv-fuzz.h"

#define MAX_SEED_BYTES 8192
#define MAX_FILE_SEED_BYTES 4096

int LLVMFuzzerInitialize (const int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const uint8_t *bytes, size_t length);

static const PvFuzzTarget *target;

/* Takes the place of GLib's. Threads would cost time, and make the coverage of an input vary. */
guint
g_get_num_processors (void)
{
  return 1;
}

/* Long inputs run slowly and reach little that short ones do not, so a long seed is cut. */
static void
write_seed (const char *corpus, guint index, GBytes *seed)
{
  gsize length;
  const char *bytes = g_bytes_get_data (seed, &length);
  gsize limit = target->format != NULL ? MAX_FILE_SEED_BYTES : MAX_SEED_BYTES;

  for (gsize start = 0; start < MIN (length, MAX_SEED_BYTES); start += limit)
    {
      g_autofree char *path = g_strdup_printf ("%s/seed-%u-%zu", corpus, index, start);

      g_assert_true (g_file_set_contents_full (path, bytes + start,
                                               (gssize) MIN (length - start, limit),
                                               G_FILE_SET_CONTENTS_NONE, 0644, NULL));
    }
}

static void
write_seeds (const char *tests_folder, const char *corpus)
{
  g_autoptr (GPtrArray) samples = pv_fuzz_list_samples (tests_folder);
  g_autoptr (GPtrArray) seeds = pv_fuzz_list_seeds (target, samples);

  for (guint i = 0; i < seeds->len; i++)
    write_seed (corpus, i, seeds->pdata[i]);
}

int
LLVMFuzzerInitialize (const int *argc, char ***argv)
{
  const char *name = g_getenv ("PV_FUZZ_TARGET");

  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  for (guint i = 0; pv_fuzz_get_target (i) != NULL; i++)
    if (name == NULL)
      g_print ("%s\n", pv_fuzz_get_target (i)->name);
    else if (g_str_equal (name, pv_fuzz_get_target (i)->name))
      target = pv_fuzz_get_target (i);

  if (target == NULL && name != NULL)
    g_printerr ("There is no target “%s”\n", name);
  if (target == NULL)
    exit (name == NULL ? EXIT_SUCCESS : EXIT_FAILURE);

  if (g_getenv ("PV_FUZZ_TESTS") != NULL)
    write_seeds (g_getenv ("PV_FUZZ_TESTS"), (*argv)[*argc - 1]);
  return 0;
}

int
LLVMFuzzerTestOneInput (const uint8_t *bytes, size_t length)
{
  pv_fuzz_run (target, bytes, length);
  return 0;
}
