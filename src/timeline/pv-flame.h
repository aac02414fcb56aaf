/* A call tree laid out as a flame graph: a row for each depth, and a bar for each node, as long as
 * its total. Immutable, so any thread may use one. */
#pragma once

#include "analysis/pv-call-tree.h"

/* A stretch of the graph's axis, which counts the tree's unit from 0. */
typedef struct
{
  double start;
  double end;
} PvFlameSpan;

typedef struct PvFlame PvFlame;

/* Costs a pass over the nodes. SEARCH may be NULL. */
PvFlame *pv_flame_new (PvCallTree *tree, const GRegex *search);
void pv_flame_free (PvFlame *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvFlame, pv_flame_free)

PvCallTree *pv_flame_get_tree (const PvFlame *self);
const PvCallNode *pv_flame_get_node (const PvFlame *self, guint32 node);
guint32 pv_flame_get_n_rows (const PvFlame *self);
/* A node's span lies within its parent's. PV_NONE stands for the whole graph, above the roots. */
PvFlameSpan pv_flame_get_span (const PvFlame *self, guint32 node);
/* The id of the first child, and the one after the last. Those of PV_NONE are the roots. */
guint32 pv_flame_get_children (const PvFlame *self, guint32 node, guint32 *end);
/* A zone's name, or that of a root's thread, fit to show. */
char *pv_flame_dup_label (const PvFlame *self, guint32 node);

/* Whether there is a search that NODE does not match. Roots are never dimmed. */
gboolean pv_flame_is_dimmed (const PvFlame *self, guint32 node);
/* The part of the graph that is in a match, counted once. FALSE when there is no search. */
gboolean pv_flame_get_matched (const PvFlame *self, double *share, guint32 *n_nodes);
/* The next match after NODE, which may be PV_NONE, row by row and going round; or PV_NONE. */
guint32 pv_flame_find_match (const PvFlame *self, guint32 node, gboolean forwards);

/* The first child of NODE that ends after POSITION, or the id after the last. */
guint32 pv_flame_seek_child (const PvFlame *self, guint32 node, double position);
/* PV_NONE where there is no bar. */
guint32 pv_flame_find_at (const PvFlame *self, guint32 row, double position);

/* WINDOW moved and cut to lie within the graph, and widened to what can be drawn. */
PvFlameSpan pv_flame_clamp_window (const PvFlame *self, PvFlameSpan window);
/* The node that has the thread and the path of OLD's NODE, or PV_NONE. */
guint32 pv_flame_carry_node (const PvFlame *self, const PvFlame *old, guint32 node);
/* The window that shows the same part of the same path as OLD's WINDOW, or else everything. */
PvFlameSpan pv_flame_carry_window (const PvFlame *self, const PvFlame *old, PvFlameSpan window);
