#include "model/pv-sorting-queue.h"

/* Most items leave at the first release, for which an array is the quickest. The others move to a
 * tree, so that they are not sorted again each time. */
struct PvSortingQueue
{
  GCompareFunc compare;
  GArray *fresh;
  GSequence *waiting;
  gsize n_waiting;
};

PvSortingQueue *
pv_sorting_queue_new (guint item_size, GCompareFunc compare)
{
  PvSortingQueue *self = g_new0 (PvSortingQueue, 1);

  self->compare = compare;
  self->fresh = g_array_new (FALSE, FALSE, item_size);
  self->waiting = g_sequence_new (g_free);
  return self;
}

void
pv_sorting_queue_free (PvSortingQueue *self)
{
  g_array_unref (self->fresh);
  g_sequence_free (self->waiting);
  g_free (self);
}

gsize
pv_sorting_queue_get_length (const PvSortingQueue *self)
{
  return self->fresh->len + self->n_waiting;
}

void
pv_sorting_queue_push (PvSortingQueue *self, gconstpointer item)
{
  g_array_append_vals (self->fresh, item, 1);
}

static void
release_waiting (PvSortingQueue *self, gconstpointer last, PvSortingQueueFunc func, gpointer data)
{
  for (; self->n_waiting > 0; self->n_waiting--)
    {
      GSequenceIter *first = g_sequence_get_begin_iter (self->waiting);

      if (self->compare (g_sequence_get (first), last) > 0)
        return;
      func (data, g_sequence_get (first));
      g_sequence_remove (first);
    }
}

/* Never 0, so that a new item goes after its equals. */
static int
compare_with_new (gconstpointer old, gconstpointer new, gpointer data)
{
  const PvSortingQueue *self = data;

  return self->compare (old, new) > 0 ? 1 : -1;
}

void
pv_sorting_queue_release (PvSortingQueue *self, gconstpointer last, PvSortingQueueFunc func,
                          gpointer data)
{
  gsize item_size = g_array_get_element_size (self->fresh);

  g_array_sort (self->fresh, self->compare);
  for (guint i = 0; i < self->fresh->len; i++)
    {
      gconstpointer item = self->fresh->data + i * item_size;

      if (self->compare (item, last) <= 0)
        {
          release_waiting (self, item, func, data);
          func (data, item);
          continue;
        }
      g_sequence_insert_sorted (self->waiting, g_memdup2 (item, item_size), compare_with_new, self);
      self->n_waiting++;
    }
  g_array_set_size (self->fresh, 0);
  release_waiting (self, last, func, data);
}
