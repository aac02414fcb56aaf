/* Cuts text that arrives in pieces into lines. It drops a byte-order mark, and takes LF, CRLF and a
 * lone CR as a line's end. */
#pragma once

#include <glib.h>

#define PV_MAX_LINE_BYTES (1 << 20)

typedef struct
{
  char *text; /* terminated, without its line end; the callback may change it */
  gsize length;
  guint64 number;   /* from 1 */
  gboolean has_end; /* FALSE for a last line that just stops, and so may be cut off */
} PvLine;

typedef gboolean (*PvLineFunc) (gpointer data, const PvLine *line, GError **error);

typedef struct PvLineReader PvLineReader;

PvLineReader *pv_line_reader_new (PvLineFunc func, gpointer data);
void pv_line_reader_free (PvLineReader *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvLineReader, pv_line_reader_free)

gboolean pv_line_reader_feed (PvLineReader *self, const guint8 *bytes, gsize length,
                              GError **error);
gboolean pv_line_reader_finish (PvLineReader *self, GError **error);

/* For detection: whether MATCHES accepts any line of HEAD. */
gboolean pv_lines_any (const guint8 *head, gsize length, gboolean (*matches) (const PvLine *line));
