#include "model/pv-text.h"

#include <string.h>

/* Isolates would do too, but terminals lack them, and they could not pass through a second time. */
#define LEFT_TO_RIGHT_MARK 0x200e
#define MARK_TEXT "\u200e"

gboolean
pv_char_disturbs_display (gunichar c)
{
  return c < ' ' || (c >= 0x7f && c <= 0x9f) || c == 0x061c || c == LEFT_TO_RIGHT_MARK
         || c == 0x200f || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

/* The blocks that Unicode keeps for such scripts. */
static gboolean
is_right_to_left (gunichar c)
{
  return (c >= 0x0590 && c <= 0x08ff) || (c >= 0xfb1d && c <= 0xfdff)
         || (c >= 0xfe70 && c <= 0xfefc) || (c >= 0x10800 && c <= 0x10fff)
         || (c >= 0x1e800 && c <= 0x1efff);
}

static gboolean
has_right_to_left (const char *valid)
{
  for (const char *p = valid; *p != '\0'; p = g_utf8_next_char (p))
    if ((guchar) *p >= 0x80 && is_right_to_left (g_utf8_get_char (p)))
      return TRUE;
  return FALSE;
}

/* Returns how many characters that took. */
static gsize
append_visibly (GString *line, gunichar c)
{
  gsize before = line->len;

  if (!pv_char_disturbs_display (c))
    {
      g_string_append_unichar (line, c);
      return 1;
    }
  if (c == '\n' || c == '\r' || c == '\t')
    g_string_append (line, c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
  else
    g_string_append_printf (line, c < 0x80 ? "\\x%02x" : "\\u%04x", c);
  return line->len - before;
}

static char *
format (const char *text, gsize max_chars, const char *mark)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  gboolean needs_marks = has_right_to_left (valid);
  GString *line = g_string_new (needs_marks && !g_str_has_prefix (valid, MARK_TEXT) ? mark : "");
  gsize n_chars = 0;

  for (const char *p = valid; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);

      if (c == LEFT_TO_RIGHT_MARK && needs_marks)
        g_string_append (line, mark);
      else if (n_chars < max_chars)
        n_chars += append_visibly (line, c);
      else
        {
          g_string_append (line, "…");
          break;
        }
    }
  if (needs_marks && !g_str_has_suffix (line->str, mark))
    g_string_append (line, mark);
  return g_string_free (line, FALSE);
}

char *
pv_format_name (const char *text)
{
  return format (text, G_MAXSIZE, MARK_TEXT);
}

char *
pv_format_short_name (const char *text, gsize max_chars)
{
  char *line = format (text, max_chars, MARK_TEXT);

  /* If the letters that needed marks were cut off, a second pass would show the marks. */
  if (strstr (line, MARK_TEXT) != NULL && !has_right_to_left (line))
    {
      g_free (line);
      line = format (text, max_chars, "");
    }
  return line;
}

char *
pv_format_unmarked_name (const char *text)
{
  return format (text, G_MAXSIZE, "");
}

char *
pv_format_file_name (const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);

  return pv_format_short_name (name, PV_TITLE_CHARS);
}

char *
pv_format_name_pair (const char *first, const char *separator, const char *second)
{
  g_autofree char *left = pv_format_name (first);
  g_autofree char *right = pv_format_name (second);

  return g_strconcat (left, *right != '\0' ? separator : "", right, NULL);
}

/* A spreadsheet takes a cell for a formula by its first character, even inside quotes. */
char *
pv_format_spreadsheet_cell (const char *text, char separator)
{
  g_autofree char *line = pv_format_unmarked_name (text);
  char first = line[strspn (line, " ")];
  const char *openers = separator == ',' ? "=+-@" : "=+-@\"";
  GString *cell = g_string_new (first != '\0' && strchr (openers, first) != NULL ? "'" : "");

  g_string_append (cell, line);
  if (separator == ',' && strpbrk (line, ",;\"") != NULL)
    {
      g_string_replace (cell, "\"", "\"\"", 0);
      g_string_prepend_c (cell, '"');
      g_string_append_c (cell, '"');
    }
  return g_string_free (cell, FALSE);
}
