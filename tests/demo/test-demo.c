#include <glib.h>
#include <sys/wait.h>

/* Returns what it printed, on either stream. */
static char *
run_demo (const char *options, int expected_status)
{
  g_autofree char *path =
      g_test_build_filename (G_TEST_BUILT, "..", "src", "demo", "profviewer-demo", NULL);
  g_autofree char *quoted = g_shell_quote (path);
  g_autofree char *command = g_strjoin (" ", quoted, options, NULL);
  g_autofree char *output = NULL;
  g_autofree char *errors = NULL;
  int status;

  g_assert_true (g_spawn_command_line_sync (command, &output, &errors, &status, NULL));
  g_assert_true (WIFEXITED (status));
  g_assert_cmpint (WEXITSTATUS (status), ==, expected_status);
  return g_strconcat (output, errors, NULL);
}

static void
test_repeatable (void)
{
  g_autofree char *alone = run_demo ("--frames 10 --workers 0", 0);
  g_autofree char *pooled = run_demo ("--frames 10 --workers 5", 0);
  g_autofree char *crowded = run_demo ("--frames 10 --load 2", 0);

  g_assert_true (g_str_has_prefix (alone, "10 frames, picture "));
  g_assert_cmpstr (alone, ==, pooled);
  g_assert_cmpstr (alone, !=, crowded);
}

static void
test_bad_options (void)
{
  static const char *const cases[] = { "--frames -1", "--load 0",
                                       "--cost 2x",   "--workers 99999999999999999999",
                                       "--fly",       "x" };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *message = run_demo (cases[i], 2);

      g_assert_nonnull (strstr (message, "profviewer-demo"));
    }
}

int
main (int argc, char **argv)
{
  g_setenv ("PROFVIEWER_LISTEN", "off", TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/demo/repeatable", test_repeatable);
  g_test_add_func ("/demo/bad-options", test_bad_options);
  return g_test_run ();
}
