/* Records real programs with the real executable, and counts every zone. */
#include "support/pv-cli-runner.h"

typedef struct
{
  const char *name;
  gint64 count;
} Expected;

typedef struct
{
  const char *program;
  const char *scenario;
  Expected zones[5]; /* ends with a NULL name */
} Guest;

static const Guest guests[] = {
  { "guest-cpp",
    "cpp",
    { { "Template", 20 }, { "Lambda", 10 }, { "Throws", 10 }, { "Caught", 10 } } },
  { "guest", "plugins", { { "first", 34 }, { "second", 50 } } },
  { "guest", "fork", { { "Parent", 5 } } },
  { "guest", "threads", { { "Job", 3000 }, { "Step", 3000 } } },
  { "guest", "exit", { { "Last", 20000 } } },
};

static void
record (const char *program, const char *scenario)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autofree char *address = pv_test_dup_free_address ();
  g_autofree char *arguments = g_strdup_printf ("record %s -o %s.pvcap", address, scenario);
  g_autoptr (GSubprocess) process = NULL;
  g_autoptr (PvTestCliResult) result = NULL;
  g_autoptr (GError) error = NULL;

  g_subprocess_launcher_set_cwd (launcher, g_getenv ("PV_GUESTS"));
  g_subprocess_launcher_setenv (launcher, "PROFVIEWER_LISTEN", address, TRUE);
  g_subprocess_launcher_setenv (launcher, "PROFVIEWER_WAIT", "1", TRUE);
  process = g_subprocess_launcher_spawn (launcher, &error, program, scenario, NULL);
  g_assert_no_error (error);

  result = pv_test_cli_run (arguments);
  if (result->status != 0)
    {
      g_subprocess_force_exit (process);
      g_error ("The recorder failed: %s", result->err);
    }
  g_subprocess_wait_check (process, NULL, &error);
  g_assert_no_error (error);
}

static void
test_guest (gconstpointer data)
{
  const Guest *guest = data;
  g_autofree char *program = g_build_filename (g_getenv ("PV_GUESTS"), guest->program, NULL);
  g_autofree char *capture = g_strconcat (guest->scenario, ".pvcap", NULL);
  g_autoptr (JsonNode) report = NULL;
  gint64 total = 0;

  if (g_str_equal (guest->scenario, "cpp") && !g_file_test (program, G_FILE_TEST_EXISTS))
    {
      g_test_skip ("No C++ compiler");
      return;
    }

  record (program, guest->scenario);
  report = pv_test_cli_run_stats (capture);
  for (const Expected *zone = guest->zones; zone->name != NULL; zone++)
    {
      g_autofree char *path = g_strdup_printf ("names/%s/count", zone->name);

      g_assert_cmpint (pv_test_cli_get_number (report, path), ==, zone->count);
      total += zone->count;
    }
  g_assert_cmpint (pv_test_cli_get_number (report, "zones"), ==, total);
  g_assert_cmpint (pv_test_cli_get_number (report, "dropped"), ==, 0);
  g_assert_cmpint (pv_test_cli_get_number (report, "cut_off"), ==, -1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (guests); i++)
    {
      g_autofree char *path = g_strconcat ("/guests/", guests[i].scenario, NULL);

      g_test_add_data_func (path, &guests[i], test_guest);
    }
  return g_test_run ();
}
