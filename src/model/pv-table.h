/* An array that one thread grows and changes while snapshots read the rows they were given.
 * Appending never disturbs a reader; changing a shared row copies the array first. */
#pragma once

#include "model/pv-slab.h"

typedef struct
{
  PvSlab *slab;
  guint8 *rows; /* its bytes */
  guint32 row_size;
  guint32 length;
  guint32 capacity;
  guint32 n_shared; /* rows that readers may hold */
  guint32 n_clean;  /* rows unchanged since the owner last took note, as by saving them */
} PvTable;

#define pv_table_row(table, Type, row) (&((const Type *) (gconstpointer) (table)->rows)[row])

void pv_table_init (PvTable *self, guint32 row_size);
void pv_table_clear (PvTable *self);
/* A read-only copy, in constant time. Clear it like any other. */
PvTable pv_table_share (PvTable *self);

/* The same, of the first LENGTH rows only, so that the later ones can still change in place. */
PvTable pv_table_share_head (PvTable *self, guint32 length);

/* New rows are zeroed. */
void pv_table_set_length (PvTable *self, guint32 length);
guint32 pv_table_append (PvTable *self, gconstpointer row);
gpointer pv_table_edit (PvTable *self, guint32 row);
