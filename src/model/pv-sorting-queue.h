/* Items that arrive in any order and leave sorted, equal ones in the order of their arrival.
 * However long an item waits, it costs O(log n). For one thread. */
#pragma once

#include <glib.h>

typedef struct PvSortingQueue PvSortingQueue;

/* ITEM lasts only for the call, which must not use the queue. */
typedef void (*PvSortingQueueFunc) (gpointer data, gconstpointer item);

PvSortingQueue *pv_sorting_queue_new (guint item_size, GCompareFunc compare);
void pv_sorting_queue_free (PvSortingQueue *self);

gsize pv_sorting_queue_get_length (const PvSortingQueue *self);
/* Copies ITEM. */
void pv_sorting_queue_push (PvSortingQueue *self, gconstpointer item);
/* Takes out the items that do not sort after LAST. */
void pv_sorting_queue_release (PvSortingQueue *self, gconstpointer last, PvSortingQueueFunc func,
                               gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvSortingQueue, pv_sorting_queue_free)
