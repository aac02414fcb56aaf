/* The real executable, with faults that the kernel itself gives. */
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "disk/pv-disk-test.h"
#include "support/pv-cli-runner.h"
#include "support/pv-scratch.h"

static PvTestCliResult *
run_with_size_limit (const char *arguments, rlim_t bytes)
{
  struct rlimit usual;
  GSubprocess *process;

  getrlimit (RLIMIT_FSIZE, &usual);
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &(struct rlimit){ bytes, usual.rlim_max }));
  process = pv_test_cli_start (arguments);
  setrlimit (RLIMIT_FSIZE, &usual);
  return pv_test_cli_finish (process);
}

/* Returns whether the error tells of a partial recording. */
static gboolean
assert_too_large (const char *command, const char *output, rlim_t bytes)
{
  g_autofree char *arguments = g_strconcat (command, " -o ", output, NULL);
  g_autoptr (PvTestCliResult) result = NULL;

  pv_disk_test_write (output, PV_EARLIER_TEXT, strlen (PV_EARLIER_TEXT));
  result = run_with_size_limit (arguments, bytes);
  g_assert_cmpint (result->status, ==, 2);
  g_assert_nonnull (strstr (result->err, "File too large"));
  pv_disk_test_assert_text (output, PV_EARLIER_TEXT);
  return strstr (result->err, ".partial-") != NULL;
}

static void
test_size_limit (void)
{
  g_autoptr (PvTestCliResult) right = pv_test_cli_run ("stats in.json");
  g_autoptr (PvTestCliResult) without_spool = run_with_size_limit ("stats in.json", 100);
  g_autoptr (PvTestCliResult) redirected = run_with_size_limit ("stats in.json >report", 100);

  g_assert_cmpint (without_spool->status, ==, 0);
  g_assert_cmpstr (without_spool->out, ==, right->out);
  g_assert_cmpint (redirected->status, ==, 2);
  g_assert_nonnull (strstr (redirected->err, "File too large"));

  assert_too_large ("convert in.json", "out/a.pvcap", 100);
  assert_too_large ("render in.json", "out/a.png", 100);
  g_assert_cmpuint (pv_disk_test_clear_output (), ==, 2);
}

static void
test_recording_over_size_limit (void)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
  g_autofree char *address = pv_test_dup_free_address ();
  g_autofree char *command = g_strconcat ("record ", address, NULL);
  g_autoptr (GSubprocess) demo = NULL;
  gboolean has_partial;

  g_subprocess_launcher_setenv (launcher, "PROFVIEWER_LISTEN", address, TRUE);
  g_subprocess_launcher_setenv (launcher, "PROFVIEWER_WAIT", "1", TRUE);
  demo = g_subprocess_launcher_spawn (launcher, NULL, g_getenv ("PV_DEMO"), "--frames", "10", NULL);
  has_partial = assert_too_large (command, "out/run.pvcap", 1000);
  g_subprocess_force_exit (demo);
  g_subprocess_wait (demo, NULL, NULL);
  g_assert_cmpuint (pv_disk_test_clear_output (), ==, 1 + has_partial);
}

static void
test_standard_output (void)
{
  pv_test_cli_assert_fails ("stats in.json >/dev/full", "No space left on device");
  /* A spool must not get the number of a closed stream, and the report with it. */
  pv_test_cli_assert_fails ("stats in.json <&- >&-", "Cannot write to standard output");
}

static void
test_odd_destinations (void)
{
  g_autofree char *stem = g_strnfill (250, 'a');
  g_autofree char *arguments = g_strdup_printf ("convert in.json -o out/%s.json", stem);
  g_autoptr (PvTestCliResult) result = pv_test_cli_run (arguments);

  g_assert_cmpint (result->status, ==, 0);
  g_assert_cmpuint (pv_disk_test_clear_output (), ==, 1);
  pv_test_cli_assert_fails ("render in.json -o gone/a.png", "“gone/a.png”: No such file");
}

static void
test_link_and_mode_are_kept (void)
{
  g_autofree char *link = pv_test_dup_scratch_path ("out/link.png");
  g_autofree char *target = pv_test_dup_scratch_path ("out/target.png");
  g_autoptr (PvTestCliResult) result = NULL;
  GStatBuf status;

  pv_disk_test_write ("out/target.png", "", 0);
  g_assert_no_errno (g_chmod (target, 0662));
  g_assert_no_errno (symlink (target, link));
  result = pv_test_cli_run ("render in.json -o out/link.png");
  g_assert_cmpint (result->status, ==, 0);
  g_assert_no_errno (g_lstat (target, &status));
  g_assert_cmpint (status.st_size, >, 0);
  g_assert_cmpuint (status.st_mode & 0777, ==, 0662);
  g_assert_cmpuint (pv_disk_test_clear_output (), ==, 2);
}

int
main (int argc, char **argv)
{
  g_autoptr (PvSnapshot) snapshot = NULL;

  pv_disk_test_init (&argc, &argv);
  snapshot = pv_disk_test_new_capture (24, 1000);
  pv_disk_test_export (snapshot, "in.json");
  g_test_add_func ("/real-faults/size-limit", test_size_limit);
  g_test_add_func ("/real-faults/recording-over-size-limit", test_recording_over_size_limit);
  g_test_add_func ("/real-faults/standard-output", test_standard_output);
  g_test_add_func ("/real-faults/odd-destinations", test_odd_destinations);
  g_test_add_func ("/real-faults/link-and-mode", test_link_and_mode_are_kept);
  return g_test_run ();
}
