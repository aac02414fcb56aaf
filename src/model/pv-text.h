/* Text from outside, made fit to show. Any thread. TEXT may hold any bytes.
 *
 * The results are plain text: markup still needs g_markup_escape_text(). They may be formatted
 * again, so a sentence can be made of formatted names and then go through any of these. */
#pragma once

#include <glib.h>

/* How much of a name goes in a title, a menu or a sentence, and how much of a message in a dialog.
 */
#define PV_TITLE_CHARS 100
#define PV_MESSAGE_CHARS 1000

/* A control, a line separator, or a character that sets the direction of others. */
gboolean pv_char_disturbs_display (gunichar c);

/* One line of valid UTF-8 that can neither command a terminal nor reorder what is around it.
 * Disturbing characters become visible escapes, such as "\n", and text with right-to-left letters
 * stands between left-to-right marks. Format a name before joining it to a number or another name.
 */
char *pv_format_name (const char *text);
/* The same, cut with an ellipsis after MAX_CHARS. */
char *pv_format_short_name (const char *text, gsize max_chars);
/* Without the marks, for what programs read. */
char *pv_format_unmarked_name (const char *text);
/* The last part of PATH, as a title. */
char *pv_format_file_name (const char *path);
/* Each formatted by itself. An empty SECOND needs no separator. */
char *pv_format_name_pair (const char *first, const char *separator, const char *second);

/* Unmarked, and never a formula. With ',' as SEPARATOR it is quoted as CSV; with '\t' it needs no
 * quotes. */
char *pv_format_spreadsheet_cell (const char *text, char separator);
