#include "timeline/pv-flow-index.h"

#define BLOCK_LENGTH 256

/* Sources write flows nearly in time order, so the bounds of a block are tight. */
typedef struct
{
  PvRange from;
  PvRange to;
} Block;

struct PvFlowIndex
{
  GArray *blocks;
  guint32 n_indexed;
  GArray *found;
  guint32 thread; /* of the last question */
  PvRange range;
  guint32 n_searched;
};

PvFlowIndex *
pv_flow_index_new (void)
{
  PvFlowIndex *self = g_new0 (PvFlowIndex, 1);

  self->blocks = g_array_new (FALSE, FALSE, sizeof (Block));
  self->found = g_array_new (FALSE, FALSE, sizeof (PvFlow));
  return self;
}

void
pv_flow_index_free (PvFlowIndex *self)
{
  g_array_unref (self->blocks);
  g_array_unref (self->found);
  g_free (self);
}

static void
widen (PvRange *range, gint64 time_ns)
{
  *range = (PvRange){ MIN (range->start_ns, time_ns), MAX (range->end_ns, time_ns + 1) };
}

static void
extend (PvFlowIndex *self, const PvFlow *flows, guint32 n_flows)
{
  const Block empty = { { G_MAXINT64, G_MININT64 }, { G_MAXINT64, G_MININT64 } };

  for (; self->n_indexed < n_flows; self->n_indexed++)
    {
      Block *block;

      if (self->n_indexed % BLOCK_LENGTH == 0)
        g_array_append_val (self->blocks, empty);
      block = &g_array_index (self->blocks, Block, self->blocks->len - 1);
      widen (&block->from, flows[self->n_indexed].from_ns);
      widen (&block->to, flows[self->n_indexed].to_ns);
    }
}

static gboolean
overlaps (PvRange a, PvRange b)
{
  return a.start_ns < b.end_ns && b.start_ns < a.end_ns;
}

static gboolean
is_asked_for (const PvFlowIndex *self, guint32 thread, gint64 time_ns)
{
  return thread == self->thread && time_ns >= self->range.start_ns && time_ns < self->range.end_ns;
}

const GArray *
pv_flow_index_find (PvFlowIndex *self, const PvSnapshot *snapshot, guint32 thread, PvRange range)
{
  guint32 n_flows;
  const PvFlow *flows = pv_snapshot_get_flows (snapshot, &n_flows);

  extend (self, flows, n_flows);
  if (thread != self->thread || range.start_ns != self->range.start_ns
      || range.end_ns != self->range.end_ns || n_flows < self->n_searched)
    {
      self->thread = thread;
      self->range = range;
      self->n_searched = 0;
      g_array_set_size (self->found, 0);
    }

  for (guint32 i = self->n_searched; i < n_flows; i++)
    {
      const Block *block = &g_array_index (self->blocks, Block, i / BLOCK_LENGTH);

      if (!overlaps (block->from, range) && !overlaps (block->to, range))
        i |= BLOCK_LENGTH - 1;
      else if (is_asked_for (self, flows[i].from_thread, flows[i].from_ns)
               || is_asked_for (self, flows[i].to_thread, flows[i].to_ns))
        g_array_append_val (self->found, flows[i]);
    }
  self->n_searched = n_flows;
  return self->found;
}
