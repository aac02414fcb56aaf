/* A sortable, filterable table over an array of plain structs.
 *
 * Its row widgets stand for places, not for data. New rows or a new order only change their text,
 * so the scroll position stays, and the selection moves with its row's key.
 *
 *   "row-activated" (gconstpointer row)
 */
#pragma once

#include <adwaita.h>

#include "model/pv-types.h"
#include "ui/widgets/pv-column.h"

typedef struct
{
  const PvColumn *columns;
  guint n_columns;
  guint sort_column; /* at first */
  gsize row_size;
  /* What makes a row the same one after an update. */
  guint64 (*get_key) (gconstpointer row);
  /* May be NULL. Puts a site's colour before the first column, which is then a name. */
  const PvSite *(*get_site) (gconstpointer row, gpointer owner);
} PvDataTableSpec;

#define PV_TYPE_DATA_TABLE (pv_data_table_get_type ())
G_DECLARE_FINAL_TYPE (PvDataTable, pv_data_table, PV, DATA_TABLE, AdwBin)

/* SPEC is static. */
PvDataTable *pv_data_table_new (const PvDataTableSpec *spec);

/* OWNER keeps ROWS alive, and is released when they are replaced. RELEASE may be NULL. */
void pv_data_table_set_rows (PvDataTable *self, gconstpointer rows, guint n_rows, gpointer owner,
                             GDestroyNotify release);
/* The unit of the duration columns, nanoseconds at first. */
void pv_data_table_set_unit (PvDataTable *self, PvUnit unit);
/* Shows only the rows with TEXT in a name column, in any letter case. */
void pv_data_table_set_filter (PvDataTable *self, const char *text);
/* Hiding the column that orders the rows goes back to the first order. */
void pv_data_table_set_column_visible (PvDataTable *self, guint column, gboolean visible);

/* Of the rows that pass the filter, in the order shown. Valid until the rows are replaced. */
guint pv_data_table_get_n_shown (PvDataTable *self);
gconstpointer pv_data_table_get_shown (PvDataTable *self, guint position);
/* NULL for none. */
gconstpointer pv_data_table_get_selected (PvDataTable *self);
