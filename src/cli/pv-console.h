/* Results on standard output; warnings and progress on standard error. For the main thread. */
#pragma once

#include "model/pv-snapshot.h"

/* Writes TEXT as it is, which is UTF-8 in any locale. */
gboolean pv_console_write (const char *text, GError **error);

/* One line after the program's name. Nothing in it can command the terminal. */
void pv_console_say (const char *format, ...) G_GNUC_PRINTF (1, 2);
void pv_console_warn (const char *text);
/* Warns of what was lost or mended in SNAPSHOT. */
void pv_console_warn_of_notices (const PvSnapshot *snapshot);
/* The same for one capture among several: each warning starts with PATH. */
void pv_console_warn_of_file_notices (const PvSnapshot *snapshot, const char *path);

/* A short line that the next output replaces. It shows only on a terminal. */
void pv_console_show_progress (const char *format, ...) G_GNUC_PRINTF (1, 2);
void pv_console_clear_progress (void);
