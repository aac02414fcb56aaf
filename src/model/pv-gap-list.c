#include "model/pv-gap-list.h"

#include <string.h>

struct PvGapList
{
  GMutex lock;
  PvLetGo *let_go;
  GSList *versions; /* GArray of PvGap, the newest first; callers may still read the others */
};

PvGapList *
pv_gap_list_new (void)
{
  return g_new0 (PvGapList, 1);
}

void
pv_gap_list_free (PvGapList *self)
{
  g_slist_free_full (self->versions, (GDestroyNotify) g_array_unref);
  g_clear_pointer (&self->let_go, pv_let_go_unref);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static GArray *
join (const PvGap *recorded, guint32 n_recorded, const PvLetGo *let_go, PvRange extent)
{
  GArray *gaps = g_array_sized_new (FALSE, FALSE, sizeof (PvGap), n_recorded + 1);

  g_array_append_vals (gaps, recorded, n_recorded);
  for (guint i = 0; i < let_go->stretches->len; i++)
    {
      PvRange stretch = g_array_index (let_go->stretches, PvRange, i);
      PvGap gap = { .range = { stretch.start_ns, MIN (stretch.end_ns, extent.end_ns + 1) },
                    .thread = PV_NONE,
                    .kind = PV_GAP_LET_GO };

      if (gap.range.start_ns < gap.range.end_ns)
        g_array_append_val (gaps, gap);
    }
  return gaps;
}

static gboolean
are_equal (const GArray *gaps, const GArray *others)
{
  return gaps->len == others->len
         && memcmp (gaps->data, others->data, gaps->len * sizeof (PvGap)) == 0;
}

const PvGap *
pv_gap_list_join (PvGapList *self, const PvGap *recorded, guint32 *n_gaps, PvLetGo *let_go,
                  PvRange extent)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const GArray *newest;

  if (let_go != self->let_go)
    {
      g_autoptr (GArray) gaps = join (recorded, *n_gaps, let_go, extent);

      if (self->versions == NULL || !are_equal (gaps, self->versions->data))
        self->versions = g_slist_prepend (self->versions, g_steal_pointer (&gaps));
      g_clear_pointer (&self->let_go, pv_let_go_unref);
      self->let_go = pv_let_go_ref (let_go);
    }
  newest = self->versions->data;
  *n_gaps = newest->len;
  return &g_array_index (newest, PvGap, 0);
}
