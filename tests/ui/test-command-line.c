/* The viewer's command, as a process of its own. */
#include "pv-config.h"
#include "pv-test-window.h"

static GSubprocess *
start_viewer (const char *argument)
{
  g_autoptr (GError) error = NULL;
  GSubprocess *viewer = g_subprocess_new (
      G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE, &error,
      g_test_get_filename (G_TEST_BUILT, "..", "src", "ui", "profviewer", NULL), argument, NULL);

  g_assert_no_error (error);
  return viewer;
}

static void
assert_answer (const char *argument, int status, const char *text)
{
  g_autoptr (GSubprocess) viewer = start_viewer (argument);
  g_autofree char *output = NULL;

  g_assert_true (g_subprocess_communicate_utf8 (viewer, NULL, NULL, &output, NULL, NULL));
  g_assert_cmpint (g_subprocess_get_exit_status (viewer), ==, status);
  g_assert_nonnull (strstr (output, text));
}

static void
test_answers (void)
{
  assert_answer ("--version", 0, "profviewer " PV_VERSION "\n");
  assert_answer ("--connect=localhost:99999", 2, "localhost:99999");
  assert_answer ("--compare", 2, "--compare BEFORE AFTER");
}

static void
test_errors_quote_safely (void)
{
  assert_answer ("--connect=a\033[2J:99999", 2, "a\\x1b[2J");
  assert_answer ("--protocol=a\033[2J", 2, "a\\x1b[2J");
  assert_answer ("--a\033[2J.json", 1, "a\\x1b[2J.json");
}

static void
quit_viewer (GSubprocess *viewer, const char *title)
{
  pv_test_xdotool ("search", "--sync", "--onlyvisible", "--name", title, "windowfocus", "--sync",
                   NULL);
  pv_test_press ("ctrl+q");
  PV_WAIT_UNTIL (g_subprocess_get_identifier (viewer) == NULL);
  g_assert_true (g_subprocess_wait_check (viewer, NULL, NULL));
}

static void
test_two_viewers (void)
{
  g_autoptr (GSubprocess) first = start_viewer ("first.pvcap");
  g_autoptr (GSubprocess) second = start_viewer ("second.pvcap");

  pv_test_xdotool ("search", "--sync", "--onlyvisible", "--name", "^second.pvcap$", NULL);
  quit_viewer (first, "^first.pvcap$");
  g_assert_nonnull (g_subprocess_get_identifier (second));
  quit_viewer (second, "^second.pvcap$");
}

static void
test_compare (void)
{
  g_autoptr (GSubprocess) viewer =
      g_subprocess_new (G_SUBPROCESS_FLAGS_NONE, NULL,
                        g_test_get_filename (G_TEST_BUILT, "..", "src", "ui", "profviewer", NULL),
                        "--compare", "first.pvcap", "second.pvcap", NULL);

  quit_viewer (viewer, "^first.pvcap .+ second.pvcap$");
}

int
main (int argc, char **argv)
{
  pv_test_app_init (&argc, &argv);
  g_test_add_func ("/command-line/answers", test_answers);
  g_test_add_func ("/command-line/errors-quote-safely", test_errors_quote_safely);
  g_test_add_func ("/command-line/two-viewers", test_two_viewers);
  g_test_add_func ("/command-line/compare", test_compare);
  return pv_test_app_run ();
}
