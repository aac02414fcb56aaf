/* A column of a table, as a field of a plain row struct. Any thread may use one. */
#pragma once

#include "analysis/pv-units.h"

typedef enum
{
  PV_COLUMN_NAME,     /* const char * */
  PV_COLUMN_COUNT,    /* guint64 */
  PV_COLUMN_DURATION, /* gint64 in the table's unit, or PV_AMOUNT_UNKNOWN */
} PvColumnKind;

typedef struct
{
  const char *title; /* both are marked with N_() */
  const char *tooltip;
  PvColumnKind kind;
  gsize offset;
} PvColumn;

/* Only for a PV_COLUMN_NAME. */
const char *pv_column_get_name (const PvColumn *self, gconstpointer row);
char *pv_column_format (const PvColumn *self, gconstpointer row, PvUnit unit);
/* The order that people ask for first: names from A, and numbers from the largest. */
int pv_column_compare (const PvColumn *self, gconstpointer row, gconstpointer other);
