#include <glib-unix.h>
#include <glib/gi18n.h>

#include "analysis/pv-units.h"
#include "cli/pv-command.h"
#include "cli/pv-console.h"
#include "cli/pv-options.h"
#include "live/pv-connection.h"

#define RETRY_SECONDS 10
#define MIN_SECONDS 0.001
#define MAX_SECONDS 1e9

static char *output_path;
static char *seconds_text;
static char *frames_text;
static char *protocol;

static void
add_options (GOptionContext *context)
{
  static const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path, N_ ("The .pvcap file to write"),
      N_ ("FILE") },
    { "seconds", 0, 0, G_OPTION_ARG_FILENAME, &seconds_text, N_ ("Stop after this many seconds"),
      N_ ("S") },
    { "frames", 0, 0, G_OPTION_ARG_FILENAME, &frames_text, N_ ("Stop after this many frames"),
      N_ ("N") },
    { "protocol", 0, 0, G_OPTION_ARG_FILENAME, &protocol,
      N_ ("What the program speaks; auto, the default, detects it"), N_ ("NAME") },
    G_OPTION_ENTRY_NULL
  };

  g_option_context_add_main_entries (context, entries, NULL);
}

static gboolean
parse_options (const char *const *operands, PvConnectionOptions *options, GError **error)
{
  guint64 frames = 0;

  if (operands[0] == NULL || operands[1] != NULL)
    {
      g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                           _ ("Give the address of one program, such as localhost:19190"));
      return FALSE;
    }
  if (output_path == NULL || *output_path == '\0' || g_str_equal (output_path, "-"))
    {
      g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                           _ ("Give -o and a file to record to, such as run.pvcap"));
      return FALSE;
    }
  if (frames_text != NULL
      && !g_ascii_string_to_unsigned (frames_text, 10, 1, G_MAXINT32, &frames, NULL))
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                   _ ("--frames needs a whole number from 1 to %d, not “%s”"), G_MAXINT32,
                   frames_text);
      return FALSE;
    }
  options->limit_frames = (guint32) frames;
  return pv_number_option_parse ("--seconds", seconds_text, MIN_SECONDS, MAX_SECONDS,
                                 &options->limit_seconds, error);
}

static char *
describe_capture (const PvSnapshot *snapshot)
{
  PvRange range = pv_snapshot_get_range (snapshot);
  guint64 n_zones = pv_snapshot_count_zones (snapshot);
  guint32 n_frames = pv_snapshot_get_n_frames (snapshot);
  g_autofree char *duration = pv_format_duration (range.end_ns - range.start_ns);
  g_autofree char *zones = pv_format_integer (n_zones);
  g_autofree char *frames = pv_format_integer (n_frames);
  GString *text = g_string_new (NULL);

  g_string_append_printf (text, ngettext ("%s zone", "%s zones", n_zones), zones);
  g_string_append (text, " · ");
  g_string_append_printf (text, ngettext ("%s frame", "%s frames", n_frames), frames);
  g_string_append_printf (text, " · %s", duration);
  return g_string_free (text, FALSE);
}

static void
updated_cb (PvConnection *connection)
{
  g_autofree char *capture = describe_capture (pv_connection_get_snapshot (connection));

  pv_console_show_progress (_ ("Recording %s (Ctrl+C stops)"), capture);
}

static gboolean
stop_cb (gpointer data)
{
  PvConnection **connection = data;

  pv_connection_stop (*connection);
  return G_SOURCE_CONTINUE;
}

/* The signals are caught from before the file exists until it is whole. */
static PvConnection *
record (const PvAddress *address, const PvConnectionOptions *options, GError **error)
{
  PvConnection *connection = NULL;
  guint interrupt = g_unix_signal_add (SIGINT, stop_cb, &connection);
  guint terminate = g_unix_signal_add (SIGTERM, stop_cb, &connection);

  connection = pv_connection_new (address, options, error);
  if (connection != NULL)
    {
      g_signal_connect (connection, "updated", G_CALLBACK (updated_cb), NULL);
      pv_console_show_progress ("%s", _ ("Connecting…"));
      while (!pv_connection_is_finished (connection))
        g_main_context_iteration (NULL, TRUE);
    }
  g_source_remove (interrupt);
  g_source_remove (terminate);
  return connection;
}

static PvExitStatus
report_outcome (PvConnection *connection, GError **error)
{
  const GError *failure = pv_connection_get_error (connection);
  const PvSnapshot *snapshot = pv_connection_get_snapshot (connection);

  if (snapshot == NULL && failure == NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                           _ ("Nothing was received, so no file was written"));
      return PV_EXIT_FAILED;
    }
  /* Any other kind of failure is of the file itself. */
  if (snapshot != NULL && (failure == NULL || failure->domain == PV_LIVE_ERROR))
    {
      g_autofree char *capture = describe_capture (snapshot);

      pv_console_warn_of_notices (snapshot);
      pv_console_say (_ ("Saved %s: %s"), output_path, capture);
    }
  if (failure == NULL)
    return PV_EXIT_DONE;

  /* A program that crashes or is killed has ended, and its last moments are worth having. */
  if (snapshot != NULL && g_error_matches (failure, PV_LIVE_ERROR, PV_LIVE_ERROR_LOST))
    {
      pv_console_warn (failure->message);
      return PV_EXIT_DONE;
    }
  g_propagate_error (error, g_error_copy (failure));
  return PV_EXIT_FAILED;
}

static PvExitStatus
run (const char *const *operands, GError **error)
{
  PvConnectionOptions options = { .protocol = protocol,
                                  .output_path = output_path,
                                  .retry_seconds = RETRY_SECONDS };
  g_autoptr (PvAddress) address = NULL;
  g_autoptr (PvConnection) connection = NULL;

  if (!parse_options (operands, &options, error))
    return PV_EXIT_FAILED;
  address = pv_address_parse (operands[0], error);
  if (address == NULL)
    return PV_EXIT_FAILED;
  connection = record (address, &options, error);
  return connection != NULL ? report_outcome (connection, error) : PV_EXIT_FAILED;
}

static void
clear (void)
{
  g_clear_pointer (&output_path, g_free);
  g_clear_pointer (&seconds_text, g_free);
  g_clear_pointer (&frames_text, g_free);
  g_clear_pointer (&protocol, g_free);
}

const PvCommand pv_command_record = {
  .name = "record",
  .operands = N_ ("ADDRESS -o FILE"),
  .summary = N_ ("Record a running program to a .pvcap file"),
  .add_options = add_options,
  .run = run,
  .clear = clear,
};
