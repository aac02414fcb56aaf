/* A PvDataTable whose rows form a tree. Only the rows on show are ever read, so the size of the
 * tree costs nothing. What is expanded and selected is remembered by key. Main thread.
 *
 * A column orders each row's children. Left and Right collapse and expand.
 */
#pragma once

#include "ui/widgets/pv-data-table.h"

/* The first member of a tree's row struct. Nodes are numbered, with the roots first. */
typedef struct
{
  guint64 key;         /* unique in a tree, and the same for the same path in the next one */
  guint32 parent;      /* PV_NONE for a root */
  guint32 first_child; /* children are neighbours */
  guint32 n_children;
  gboolean starts_expanded;

  /* The table fills these in. */
  guint32 node;
  guint32 depth;
  gboolean is_expanded;
} PvTreeRow;

typedef struct
{
  const PvColumn *columns; /* the first is a name */
  guint n_columns;
  guint sort_column; /* at first */
  gsize row_size;
  /* ROW is zeroed. What it comes to point to must live as long as TREE. */
  void (*read_row) (gpointer tree, guint32 node, gpointer row);
  /* For the row's colour. It may return NULL. */
  const PvSite *(*get_site) (gpointer tree, guint32 node);
} PvTreeTableSpec;

#define PV_TYPE_TREE_TABLE (pv_tree_table_get_type ())
G_DECLARE_FINAL_TYPE (PvTreeTable, pv_tree_table, PV, TREE_TABLE, AdwBin)

/* SPEC is static. */
PvTreeTable *pv_tree_table_new (const PvTreeTableSpec *spec);

/* For its signals, unit, columns and rows on show. Leave its rows and filter alone. */
PvDataTable *pv_tree_table_get_table (PvTreeTable *self);

/* TREE is borrowed until the next call. */
void pv_tree_table_set_tree (PvTreeTable *self, gpointer tree, guint32 n_roots);
/* Expands what is above NODE, selects it and scrolls to it. */
void pv_tree_table_reveal (PvTreeTable *self, guint32 node);
/* ROW is one of those on show, none of which is valid afterwards. */
void pv_tree_table_toggle (PvTreeTable *self, const PvTreeRow *row);
void pv_tree_table_collapse_all (PvTreeTable *self);
