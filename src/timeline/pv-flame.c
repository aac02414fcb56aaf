#include "timeline/pv-flame.h"

#include <glib/gi18n.h>

/* A double still tells the pixels of such a window apart. */
#define MIN_WINDOW_SHARE 1e-12

struct PvFlame
{
  PvFlameSource source;
  PvCallTree *tree; /* the source's owner, or NULL */
  PvFlameSpan *spans;
  double length;
  gboolean *matches; /* per node; NULL without a search */
  guint32 n_matches;
  double matched_length;
};

/* A source's aggregates may add up to more than their parent, and then shrink to fit it. */
static void
place_children (PvFlame *self, guint32 parent)
{
  PvFlameSpan room = pv_flame_get_span (self, parent);
  guint32 end;
  guint32 first = pv_flame_get_children (self, parent, &end);
  double position = room.start;
  double sum = 0;
  double scale;

  for (guint32 id = first; id < end; id++)
    sum += (double) self->source.nodes[id].total;
  scale = sum > room.end - room.start ? (room.end - room.start) / sum : 1;
  for (guint32 id = first; id < end; id++)
    {
      self->spans[id].start = position;
      position = MIN (position + (double) self->source.nodes[id].total * scale, room.end);
      self->spans[id].end = position;
    }
}

static void
find_matches (PvFlame *self, const GRegex *search)
{
  enum
  {
    UNTRIED,
    MISS,
    MATCH
  };
  g_autofree guint8 *sites = g_new0 (guint8, self->source.n_sites);
  g_autofree gboolean *covered = g_new0 (gboolean, self->source.n_nodes);

  self->matches = g_new0 (gboolean, self->source.n_nodes + 1);
  for (guint32 id = self->source.n_roots; id < self->source.n_nodes; id++)
    {
      const PvCallNode *node = &self->source.nodes[id];

      if (sites[node->site] == UNTRIED)
        sites[node->site] =
            g_regex_match (search, pv_flame_get_name (self, id), 0, NULL) ? MATCH : MISS;
      self->matches[id] = sites[node->site] == MATCH;
      self->n_matches += self->matches[id];
      covered[id] = covered[node->parent] || self->matches[id];
      if (self->matches[id] && !covered[node->parent])
        self->matched_length += self->spans[id].end - self->spans[id].start;
    }
}

PvFlame *
pv_flame_new_from_source (const PvFlameSource *source, const GRegex *search)
{
  PvFlame *self = g_new0 (PvFlame, 1);

  self->source = *source;
  self->spans = g_new0 (PvFlameSpan, self->source.n_nodes);
  for (guint32 root = 0; root < source->n_roots; root++)
    self->length += (double) self->source.nodes[root].total;
  place_children (self, PV_NONE);
  for (guint32 id = 0; id < self->source.n_nodes; id++)
    place_children (self, id);
  if (search != NULL)
    find_matches (self, search);
  return self;
}

static const char *
get_tree_name (gconstpointer tree, guint32 node)
{
  return pv_call_tree_get_name (tree, node);
}

PvFlame *
pv_flame_new (PvCallTree *tree, const GRegex *search)
{
  PvFlameSource source = {
    .n_roots = pv_call_tree_get_n_roots (tree),
    .n_sites = pv_snapshot_get_n_sites (pv_call_tree_get_snapshot (tree)),
    .owner = pv_call_tree_ref (tree),
    .release = (GDestroyNotify) pv_call_tree_unref,
    .get_name = get_tree_name,
  };
  PvFlame *self;

  source.nodes = pv_call_tree_get_nodes (tree, &source.n_nodes);
  self = pv_flame_new_from_source (&source, search);
  self->tree = tree;
  return self;
}

void
pv_flame_free (PvFlame *self)
{
  self->source.release (self->source.owner);
  g_free (self->spans);
  g_free (self->matches);
  g_free (self);
}

const PvFlameSource *
pv_flame_get_source (const PvFlame *self)
{
  return &self->source;
}

const char *
pv_flame_get_name (const PvFlame *self, guint32 node)
{
  return node < self->source.n_roots ? NULL : self->source.get_name (self->source.owner, node);
}

PvCallTree *
pv_flame_get_tree (const PvFlame *self)
{
  return self->tree;
}

const PvCallNode *
pv_flame_get_node (const PvFlame *self, guint32 node)
{
  return &self->source.nodes[node];
}

guint32
pv_flame_get_n_rows (const PvFlame *self)
{
  return self->source.n_nodes == 0 ? 0 : self->source.nodes[self->source.n_nodes - 1].depth + 1;
}

PvFlameSpan
pv_flame_get_span (const PvFlame *self, guint32 node)
{
  return node == PV_NONE ? (PvFlameSpan){ 0, self->length } : self->spans[node];
}

guint32
pv_flame_get_children (const PvFlame *self, guint32 node, guint32 *end)
{
  if (node == PV_NONE)
    {
      *end = self->source.n_roots;
      return 0;
    }
  *end = self->source.nodes[node].first_child + self->source.nodes[node].n_children;
  return self->source.nodes[node].first_child;
}

char *
pv_flame_dup_label (const PvFlame *self, guint32 node)
{
  g_autofree char *thread = NULL;

  if (self->source.nodes[node].site != PV_NONE)
    return pv_format_name (pv_flame_get_name (self, node));
  if (self->source.nodes[node].thread == PV_NONE)
    return g_strdup (_ ("Merged threads"));
  thread = pv_snapshot_dup_thread_label (pv_call_tree_get_snapshot (self->tree),
                                         self->source.nodes[node].thread);
  return pv_format_name (thread);
}

gboolean
pv_flame_is_dimmed (const PvFlame *self, guint32 node)
{
  return self->matches != NULL && !self->matches[node] && self->source.nodes[node].depth > 0;
}

gboolean
pv_flame_get_matched (const PvFlame *self, double *share, guint32 *n_nodes)
{
  *share = self->length > 0 ? MIN (self->matched_length / self->length, 1) : 0;
  *n_nodes = self->n_matches;
  return self->matches != NULL;
}

guint32
pv_flame_find_match (const PvFlame *self, guint32 node, gboolean forwards)
{
  guint32 id = node == PV_NONE ? 0 : node;

  if (self->n_matches == 0)
    return PV_NONE;
  do
    id = forwards ? (id + 1) % self->source.n_nodes : (id == 0 ? self->source.n_nodes : id) - 1;
  while (!self->matches[id]);
  return id;
}

guint32
pv_flame_seek_child (const PvFlame *self, guint32 node, double position)
{
  guint32 high;
  guint32 low = pv_flame_get_children (self, node, &high);

  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (self->spans[middle].end > position)
        high = middle;
      else
        low = middle + 1;
    }
  return low;
}

static guint32
find_child_at (const PvFlame *self, guint32 node, double position)
{
  guint32 child = pv_flame_seek_child (self, node, position);
  guint32 end;

  pv_flame_get_children (self, node, &end);
  return child < end && self->spans[child].start <= position ? child : PV_NONE;
}

guint32
pv_flame_find_at (const PvFlame *self, guint32 row, double position)
{
  guint32 node = find_child_at (self, PV_NONE, position);

  while (node != PV_NONE && self->source.nodes[node].depth < row)
    node = find_child_at (self, node, position);
  return node;
}

PvFlameSpan
pv_flame_clamp_window (const PvFlame *self, PvFlameSpan window)
{
  double whole = MAX (self->length, 1);
  double least = MAX (whole * MIN_WINDOW_SHARE, 1);
  double length = CLAMP (window.end - window.start, least, whole);

  if (window.start >= 0 && window.end <= whole && window.end - window.start >= least)
    return window;
  window.start = CLAMP (window.start, 0, whole - length);
  window.end = window.start + length;
  return window;
}

gboolean
pv_flame_continues (const PvFlame *self, const PvFlame *old)
{
  if (self->tree == NULL || old->tree == NULL)
    return self->tree == old->tree;
  return pv_snapshot_is_same_capture (pv_call_tree_get_snapshot (old->tree),
                                      pv_call_tree_get_snapshot (self->tree));
}

guint32
pv_flame_carry_node (const PvFlame *self, const PvFlame *old, guint32 node)
{
  g_autofree guint32 *path = NULL;
  guint32 found = PV_NONE;

  if (node == PV_NONE)
    return PV_NONE;
  path = g_new0 (guint32, old->source.nodes[node].depth + 1);
  for (guint32 id = node; id != PV_NONE; id = old->source.nodes[id].parent)
    path[old->source.nodes[id].depth] = id;
  for (guint32 depth = 0; depth <= old->source.nodes[node].depth; depth++)
    {
      const PvCallNode *wanted = &old->source.nodes[path[depth]];
      guint32 end;

      found = pv_flame_get_children (self, found, &end);
      while (found < end
             && (self->source.nodes[found].key != wanted->key
                 || self->source.nodes[found].thread != wanted->thread))
        found++;
      if (found == end)
        return PV_NONE;
    }
  return found;
}

/* The narrowest node that holds WINDOW; the outermost of those that are exactly it. */
static guint32
find_anchor (const PvFlame *self, PvFlameSpan window)
{
  guint32 node = PV_NONE;

  for (;;)
    {
      PvFlameSpan span = pv_flame_get_span (self, node);
      guint32 child = find_child_at (self, node, window.start);

      if ((span.start >= window.start && span.end <= window.end) || child == PV_NONE
          || self->spans[child].end < window.end)
        return node;
      node = child;
    }
}

PvFlameSpan
pv_flame_carry_window (const PvFlame *self, const PvFlame *old, PvFlameSpan window)
{
  guint32 anchor = find_anchor (old, window);
  guint32 node = pv_flame_carry_node (self, old, anchor);
  PvFlameSpan from = pv_flame_get_span (old, anchor);
  PvFlameSpan to = pv_flame_get_span (self, node);

  if ((node != PV_NONE || anchor == PV_NONE) && from.end > from.start)
    {
      double scale = (to.end - to.start) / (from.end - from.start);

      to.start += (window.start - from.start) * scale;
      to.end -= (from.end - window.end) * scale;
    }
  return pv_flame_clamp_window (self, to);
}
