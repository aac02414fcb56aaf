#include "support/pv-capped-cli.h"

#include <glib/gstdio.h>

#include "support/pv-scratch.h"

#if defined(__SANITIZE_ADDRESS__)
#define HAS_ASAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HAS_ASAN 1
#endif
#endif

/* ASan reserves terabytes, so only it can cap the memory that is really used. */
static char *
dup_cap_commands (PvTestCaps caps)
{
#ifdef HAS_ASAN
  return g_strdup_printf ("ulimit -t %u && export ASAN_OPTIONS=\"$ASAN_OPTIONS:"
                          "quarantine_size_mb=16:hard_rss_limit_mb=%u\"",
                          6 * caps.cpu_seconds, 3 * caps.memory_mib);
#else
  /* Thread stacks count as data. */
  return g_strdup_printf ("ulimit -t %u && ulimit -s 2048 && ulimit -d %u", caps.cpu_seconds,
                          caps.memory_mib * 1024);
#endif
}

gboolean
pv_test_caps_are_resource_limits (void)
{
#ifdef HAS_ASAN
  return FALSE;
#else
  return TRUE;
#endif
}

PvTestCliResult *
pv_test_cli_run_capped (PvTestCaps caps, const char *feeder, const char *arguments)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autofree char *cap_commands = dup_cap_commands (caps);
  g_autofree char *script =
      g_strdup_printf ("{ %s; } 2>/dev/null | (%s || exit 99; exec \"$PV_CLI\" %s)",
                       feeder != NULL ? feeder : "true", cap_commands, arguments);
  g_autoptr (GError) error = NULL;
  PvTestCliResult *result;
  GSubprocess *process;

  g_test_message ("running: %s", script);
  g_subprocess_launcher_set_cwd (launcher, pv_test_get_scratch_folder ());
  g_subprocess_launcher_setenv (launcher, "LC_ALL", "C", TRUE);
  process = g_subprocess_launcher_spawn (launcher, &error, "/bin/sh", "-c", script, NULL);
  g_assert_no_error (error);

  result = pv_test_cli_finish (process);
  g_assert_true (result->status == 0 || result->status == 2);
  return result;
}

void
pv_test_write_scratch (const char *name, gconstpointer bytes, gsize length)
{
  g_autofree char *path = pv_test_dup_scratch_path (name);

  /* Writing in place does not shorten a file. */
  g_unlink (path);
  g_assert_true (g_file_set_contents_full (path, bytes, (gssize) length, G_FILE_SET_CONTENTS_NONE,
                                           0600, NULL));
}
