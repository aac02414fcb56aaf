/* A report's table, written for a terminal, as CSV or as Markdown. One thread at a time may use it.
 *
 * Text from a capture stays text in each: never a terminal's command, a formula or markup.
 */
#pragma once

#include <glib.h>

typedef enum
{
  PV_TABLE_PLAIN,
  PV_TABLE_CSV, /* every digit, nanoseconds, and nothing that depends on the locale */
  PV_TABLE_MARKDOWN,
} PvTableStyle;

typedef enum
{
  PV_COLUMN_TEXT,
  PV_COLUMN_INTEGER,
  PV_COLUMN_DURATION,
} PvColumnKind;

typedef struct PvTable PvTable;

PvTable *pv_table_new (PvTableStyle style);
void pv_table_free (PvTable *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvTable, pv_table_free)

/* KEY heads the column in CSV, and the translated TITLE elsewhere. Columns come before cells. */
void pv_table_add_column (PvTable *self, PvColumnKind kind, const char *key, const char *title);

/* Cells fill the rows from left to right. */
void pv_table_add_text (PvTable *self, const char *text);
void pv_table_add_number (PvTable *self, gint64 value);
void pv_table_add_unknown (PvTable *self);

void pv_table_write (const PvTable *self, GString *output);
