/* The watch on a made-up machine. tests/cli/test-limits.c has it under real resource limits. */
#include "formats/pv-memory-watch.h"
#include "model/pv-error.h"
#include "support/pv-scratch.h"

#define MIB (1 << 20)
#define FIRST_MIB 1000
#define STEP_MIB 50

typedef struct
{
  const char *path;
  guint free_mib;
  guint swap_mib;
  const char *group_limit;
  guint refused_mib;
} Machine;

static const Machine machines[] = {
  { "/memory-watch/share", 4000, 0, "max\n", 3050 },
  { "/memory-watch/swap", 4000, 4000, "max\n", 6050 },
  { "/memory-watch/container", 4000, 0, "3145728000\n", 1550 },
  { "/memory-watch/already-short", 10, 0, "max\n", 300 },
};

static void
put (const char *name, const char *text)
{
  g_autofree char *path = pv_test_dup_scratch_path (name);
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_assert_true (g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static void
put_figures (const Machine *machine, guint taken_mib)
{
  guint used_kib = (FIRST_MIB + taken_mib) * 1024;
  guint in_memory_mib = MIN (taken_mib, machine->free_mib);
  guint in_swap_mib = MIN (taken_mib - in_memory_mib, machine->swap_mib);
  g_autofree char *status =
      g_strdup_printf ("Name:\ttest\nRssAnon:\t%9u kB\nVmData:\t%9u kB\nVmSwap:\t%9u kB\n",
                       used_kib - in_swap_mib * 1024, used_kib, in_swap_mib * 1024);
  g_autofree char *memory = g_strdup_printf ("MemAvailable: %9u kB\nSwapFree: %9u kB\n",
                                             (machine->free_mib - in_memory_mib) * 1024,
                                             (machine->swap_mib - in_swap_mib) * 1024);

  put ("proc/self/status", status);
  put ("proc/meminfo", memory);
}

static void
test_machine (gconstpointer data)
{
  const Machine *machine = data;
  PvMemoryWatch watch = { .root = pv_test_get_scratch_folder () };
  g_autoptr (GError) error = NULL;
  guint taken_mib = 0;

  put ("proc/self/cgroup", "0::/outer/inner\n");
  put ("sys/fs/cgroup/outer/inner/memory.max", "max\n");
  put ("sys/fs/cgroup/outer/memory.max", machine->group_limit);
  for (; taken_mib < 10000; taken_mib += STEP_MIB)
    {
      put_figures (machine, taken_mib);
      if (!pv_memory_watch_check (&watch, (gsize) 4 * MIB, &error))
        break;
    }
  g_assert_error (error, PV_ERROR, PV_ERROR_LIMIT);
  g_assert_nonnull (strstr (error->message, "three quarters of what was free"));
  g_assert_cmpuint (taken_mib, ==, machine->refused_mib);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (machines); i++)
    g_test_add_data_func (machines[i].path, &machines[i], test_machine);
  return g_test_run ();
}
