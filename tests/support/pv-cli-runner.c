#include "support/pv-cli-runner.h"

#include "support/pv-scratch.h"

void
pv_test_cli_result_free (PvTestCliResult *self)
{
  g_free (self->out);
  g_free (self->err);
  g_free (self);
}

GSubprocess *
pv_test_cli_start (const char *arguments)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autofree char *script = g_strconcat ("exec \"$PV_CLI\" ", arguments, NULL);
  g_autoptr (GError) error = NULL;
  GSubprocess *process;

  g_subprocess_launcher_set_cwd (launcher, pv_test_get_scratch_folder ());
  /* The locale of most scripts, in which UTF-8 must still get through. */
  g_subprocess_launcher_setenv (launcher, "LC_ALL", "C", TRUE);
  process = g_subprocess_launcher_spawn (launcher, &error, "/bin/sh", "-c", script, NULL);
  g_assert_no_error (error);
  return process;
}

PvTestCliResult *
pv_test_cli_finish (GSubprocess *process)
{
  PvTestCliResult *result = g_new0 (PvTestCliResult, 1);
  g_autoptr (GError) error = NULL;

  g_subprocess_communicate_utf8 (process, NULL, NULL, &result->out, &result->err, &error);
  g_assert_no_error (error);
  g_test_message ("standard error: %s", result->err);
  g_assert_true (g_subprocess_get_if_exited (process));
  result->status = g_subprocess_get_exit_status (process);
  g_object_unref (process);
  return result;
}

PvTestCliResult *
pv_test_cli_run (const char *arguments)
{
  return pv_test_cli_finish (pv_test_cli_start (arguments));
}

void
pv_test_cli_assert_fails (const char *arguments, const char *message)
{
  g_autoptr (PvTestCliResult) result = pv_test_cli_run (arguments);

  g_assert_cmpint (result->status, ==, 2);
  g_assert_cmpstr (result->out, ==, "");
  g_assert_nonnull (strstr (result->err, message));
}

JsonNode *
pv_test_cli_run_stats (const char *arguments)
{
  g_autofree char *all = g_strconcat ("stats --format json ", arguments, NULL);
  g_autoptr (PvTestCliResult) result = pv_test_cli_run (all);
  g_autoptr (GError) error = NULL;
  JsonNode *report = json_from_string (result->out, &error);

  g_assert_cmpint (result->status, ==, 0);
  g_assert_no_error (error);
  return report;
}

gint64
pv_test_cli_get_number (JsonNode *report, const char *path)
{
  g_auto (GStrv) keys = g_strsplit (path, "/", -1);

  for (guint i = 0; keys[i] != NULL && report != NULL; i++)
    report = json_object_get_member (json_node_get_object (report), keys[i]);
  return report != NULL ? json_node_get_int (report) : -1;
}

char *
pv_test_dup_free_address (void)
{
  g_autoptr (GSocket) socket = g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
  g_autoptr (GSocketAddress) any_port = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_autoptr (GSocketAddress) bound = NULL;

  g_assert_true (g_socket_bind (socket, any_port, FALSE, NULL));
  bound = g_socket_get_local_address (socket, NULL);
  return g_socket_connectable_to_string (G_SOCKET_CONNECTABLE (bound));
}
