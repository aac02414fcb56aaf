#include "cli/pv-console.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#include "analysis/pv-notices.h"
#include "analysis/pv-units.h"

#define ERASE_LINE "\r\033[K"
#define PROGRESS_INTERVAL_US (G_USEC_PER_SEC / 10)

static gboolean progress_is_shown;
static gint64 next_progress_us;

void
pv_console_clear_progress (void)
{
  if (progress_is_shown)
    fputs (ERASE_LINE, stderr);
  progress_is_shown = FALSE;
}

void
pv_console_show_progress (const char *format, ...)
{
  g_autofree char *text = NULL;
  g_autofree char *line = NULL;
  gint64 now_us = g_get_monotonic_time ();
  va_list arguments;

  if (now_us < next_progress_us)
    return;
  next_progress_us = now_us + PROGRESS_INTERVAL_US;
  if (!isatty (STDERR_FILENO) || g_strcmp0 (g_getenv ("TERM"), "dumb") == 0)
    return;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  line = pv_format_name (text);
  fprintf (stderr, ERASE_LINE "%s", line);
  progress_is_shown = TRUE;
}

gboolean
pv_console_write (const char *text, GError **error)
{
  int code;

  pv_console_clear_progress ();
  if (fputs (text, stdout) != EOF && fflush (stdout) == 0)
    return TRUE;

  code = errno;
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code),
               _ ("Cannot write to standard output: %s"), g_strerror (code));
  return FALSE;
}

void
pv_console_say (const char *format, ...)
{
  g_autofree char *text = NULL;
  g_autofree char *line = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  line = pv_format_name (text);
  pv_console_clear_progress ();
  fprintf (stderr, "profviewer-cli: %s\n", line);
}

void
pv_console_warn (const char *text)
{
  pv_console_say (_ ("warning: %s"), text);
}

static void
warn_of_notices (const PvSnapshot *snapshot, const char *prefix)
{
  g_autoptr (GArray) notices = pv_notices_collect (snapshot);

  for (guint i = 0; i < notices->len; i++)
    {
      const PvNotice *notice = &g_array_index (notices, PvNotice, i);
      g_autofree char *text = g_strconcat (prefix, notice->text, NULL);

      if (notice->kind == PV_NOTICE_CLOCK)
        /* Translators: %s is a sentence that says that the clock's rate is not known. */
        pv_console_say (_ ("warning: %s. Set the rate with --tick-rate HZ"), text);
      else if (notice->is_warning)
        pv_console_warn (text);
    }
}

void
pv_console_warn_of_notices (const PvSnapshot *snapshot)
{
  warn_of_notices (snapshot, "");
}

void
pv_console_warn_of_file_notices (const PvSnapshot *snapshot, const char *path)
{
  g_autofree char *name = pv_format_name (path);
  g_autofree char *prefix = g_strconcat (name, ": ", NULL);

  warn_of_notices (snapshot, prefix);
}
