/* Sorting and filtering of a table's rows, in time proportional to their number. Any thread. */
#pragma once

#include "ui/widgets/pv-column.h"

/* By pv_column_get_sort_key(). Rows that tie keep their order. */
void pv_rows_sort (GPtrArray *rows, const PvColumn *column, gboolean is_reversed);
/* Keeps the rows with TEXT in one of the name COLUMNS, in any letter case. */
void pv_rows_filter (GPtrArray *rows, const PvColumn *columns, guint n_columns, const char *text);
