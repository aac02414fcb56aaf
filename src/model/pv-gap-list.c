#include "model/pv-gap-list.h"

#include <string.h>

struct PvGapList
{
  GMutex lock;
  PvLetGo *let_go;
  guint32 n_losses;
  GHashTable *recorded_damage; /* PvGap: a saved copy has the gap as well as the damaged block */
  GArray *found;               /* PvGap */
  GSList *versions; /* GArray of PvGap, the newest first; callers may still read the others */
  guint capacity;   /* up to which the newest grows in place */
};

static guint
hash_gap (gconstpointer data)
{
  const PvGap *gap = data;

  return g_int64_hash (&gap->range.start_ns) + 31 * g_int64_hash (&gap->range.end_ns) + gap->thread;
}

static gboolean
gaps_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (PvGap)) == 0;
}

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
  g_clear_pointer (&self->recorded_damage, g_hash_table_unref);
  g_clear_pointer (&self->found, g_array_unref);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static void
start_finding (PvGapList *self, const PvTable *recorded)
{
  self->found = g_array_new (FALSE, FALSE, sizeof (PvGap));
  self->recorded_damage = g_hash_table_new (hash_gap, gaps_equal);
  for (guint32 row = 0; row < recorded->length; row++)
    if (pv_table_row (recorded, PvGap, row)->kind == PV_GAP_DAMAGED)
      g_hash_table_add (self->recorded_damage, (gpointer) pv_table_row (recorded, PvGap, row));
}

static guint32
get_thread (const PvTrack *track)
{
  gboolean is_of_thread = track->kind != PV_TRACK_CORE && track->kind != PV_TRACK_COUNTER
                          && track->kind != PV_TRACK_ASYNC;

  return is_of_thread ? track->owner : PV_NONE;
}

static void
add_loss (PvGapList *self, const PvCatalog *catalog, PvLoss loss)
{
  const PvTable *tracks = &catalog->tables[PV_TABLE_TRACKS];
  PvGap gap = { .range = loss.range, .kind = PV_GAP_DAMAGED };

  /* A later snapshot may have found it. */
  if (loss.track >= tracks->length)
    return;
  gap.thread = get_thread (pv_table_row (tracks, PvTrack, loss.track));
  if (!g_hash_table_contains (self->recorded_damage, &gap))
    g_array_append_val (self->found, gap);
}

static GArray *
join (const PvGapList *self, const PvCatalog *catalog)
{
  const PvTable *recorded = &catalog->tables[PV_TABLE_GAPS];
  gint64 end_ns = pv_catalog_get_extent (catalog)->range.end_ns;
  GArray *gaps = g_array_sized_new (FALSE, FALSE, sizeof (PvGap), recorded->length + 1);

  g_array_append_vals (gaps, recorded->rows, recorded->length);
  g_array_append_vals (gaps, self->found->data, self->found->len);
  for (guint i = 0; self->let_go != NULL && i < self->let_go->stretches->len; i++)
    {
      PvRange stretch = g_array_index (self->let_go->stretches, PvRange, i);
      PvGap gap = { .range = { stretch.start_ns, MIN (stretch.end_ns, end_ns + 1) },
                    .thread = PV_NONE,
                    .kind = PV_GAP_LET_GO };

      if (gap.range.start_ns < gap.range.end_ns)
        g_array_append_val (gaps, gap);
    }
  return gaps;
}

/* Appending disturbs no reader, and keeps damage that is found bit by bit from piling up copies. */
static void
publish (PvGapList *self, const GArray *gaps)
{
  GArray *newest = self->versions != NULL ? self->versions->data : NULL;

  if (newest == NULL || gaps->len < newest->len || gaps->len > self->capacity
      || memcmp (gaps->data, newest->data, newest->len * sizeof (PvGap)) != 0)
    {
      self->capacity = gaps->len + self->found->len + 1;
      newest = g_array_sized_new (FALSE, FALSE, sizeof (PvGap), self->capacity);
      self->versions = g_slist_prepend (self->versions, newest);
    }
  g_array_append_vals (newest, &g_array_index (gaps, PvGap, newest->len), gaps->len - newest->len);
}

const PvGap *
pv_gap_list_join (PvGapList *self, const PvCatalog *catalog, PvStore *store, guint32 *n_gaps)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autoptr (PvLetGo) let_go = pv_store_ref_let_go (store);
  const PvTable *recorded = &catalog->tables[PV_TABLE_GAPS];
  PvDamage *damage = pv_store_get_damage (store);
  const GArray *newest;

  if (let_go != self->let_go || pv_damage_count_losses (damage) > self->n_losses)
    {
      g_autoptr (GArray) gaps = NULL;

      if (self->found == NULL)
        start_finding (self, recorded);
      while (self->n_losses < pv_damage_count_losses (damage))
        add_loss (self, catalog, pv_damage_get_loss (damage, self->n_losses++));
      g_clear_pointer (&self->let_go, pv_let_go_unref);
      self->let_go = g_steal_pointer (&let_go);
      gaps = join (self, catalog);
      publish (self, gaps);
    }
  newest = self->versions != NULL ? self->versions->data : NULL;
  *n_gaps = newest != NULL ? newest->len : recorded->length;
  return newest != NULL ? &g_array_index (newest, PvGap, 0) : (gconstpointer) recorded->rows;
}
