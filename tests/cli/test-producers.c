/* Imports files that the real producers make on the spot. */
#include <string.h>

#include "support/pv-cli-runner.h"
#include "support/pv-scratch.h"

static gboolean
run_script (const char *script)
{
  const char *argv[] = { "sh", "-ec", script, NULL };
  int status = 0;

  g_assert_true (g_spawn_sync (pv_test_get_scratch_folder (), (char **) argv, NULL,
                               G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                               NULL, &status, NULL));
  return status == 0;
}

static gboolean
skip_without (const char *program)
{
  g_autofree char *path = g_find_program_in_path (program);

  if (path == NULL)
    g_test_skip_printf ("%s is not installed", program);
  return path == NULL;
}

static gint64
count_in_file (const char *name, const char *text)
{
  g_autofree char *path = pv_test_dup_scratch_path (name);
  g_autofree char *contents = NULL;
  gint64 count = 0;

  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  for (const char *at = strstr (contents, text); at != NULL; at = strstr (at + 1, text))
    count++;
  return count;
}

static void
test_clang (void)
{
  g_autoptr (JsonNode) report = NULL;

  if (skip_without ("clang"))
    return;
  g_assert_true (
      run_script ("echo 'int one (void) { return 1; } int two (void) { return 2; }' > unit.c\n"
                  "clang -O1 -ftime-trace -ftime-trace-granularity=0 -c unit.c"));
  report = pv_test_cli_run_stats ("unit.json");

  g_assert_cmpint (pv_test_cli_get_number (report, "zones"), ==,
                   count_in_file ("unit.json", "\"ph\":\"X\""));
  g_assert_cmpint (pv_test_cli_get_number (report, "names/ExecuteCompiler/count"), ==, 1);
  g_assert_cmpint (pv_test_cli_get_number (report, "names/CodeGen Function/count"), ==, 2);
}

static void
test_cmake (void)
{
  g_autoptr (JsonNode) report = NULL;

  if (skip_without ("cmake"))
    return;
  g_assert_true (run_script (
      "printf '%s\\n' 'cmake_minimum_required(VERSION 3.18)' 'project(sample NONE)' "
      "'function(planted)' 'endfunction()' 'planted()' 'planted()' 'planted()' > CMakeLists.txt\n"
      "cmake -G Ninja -B cmake-build --profiling-format=google-trace "
      "--profiling-output=cmake.json"));
  report = pv_test_cli_run_stats ("cmake.json");

  g_assert_cmpint (pv_test_cli_get_number (report, "zones"), ==,
                   count_in_file ("cmake.json", "\"B\""));
  g_assert_cmpint (pv_test_cli_get_number (report, "names/planted/count"), ==, 3);
  g_assert_cmpint (pv_test_cli_get_number (report, "unclosed"), ==, -1);
}

static void
test_perf (void)
{
  g_autoptr (JsonNode) report = NULL;
  g_autoptr (GList) cores = NULL;
  gint64 n_intervals = 0;

  if (skip_without ("perf"))
    return;
  if (!run_script (
          "perf record --quiet --no-buildid-cache --switch-events --sample-cpu -k CLOCK_MONOTONIC "
          "-e dummy:u \"$PV_DEMO\" --frames 12"))
    {
      g_test_skip ("The kernel does not allow perf");
      return;
    }
  g_assert_true (run_script ("perf script --ns --show-switch-events --show-task-events "
                             "--show-lost-events > switches.txt"));
  report = pv_test_cli_run_stats ("switches.txt");

  cores = json_object_get_values (
      json_object_get_object_member (json_node_get_object (report), "cores"));
  for (const GList *core = cores; core != NULL; core = core->next)
    n_intervals += pv_test_cli_get_number (core->data, "intervals");
  g_assert_cmpint (n_intervals, >=, 12);
  g_assert_cmpint (n_intervals, <=, count_in_file ("switches.txt", "SWITCH IN"));
  pv_test_cli_assert_fails ("stats perf.data", "perf script");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_setenv ("PROFVIEWER_LISTEN", "off", TRUE);
  g_test_add_func ("/producers/clang", test_clang);
  g_test_add_func ("/producers/cmake", test_cmake);
  g_test_add_func ("/producers/perf", test_perf);
  return g_test_run ();
}
