/* Shares a loop among the cores. Any thread may call it, also from inside a loop. */
#pragma once

#include <gio/gio.h>

/* WORKER is below the loop's number of workers, and no two calls with one WORKER overlap, so it
 * can index scratch data that needs no lock. */
typedef void (*PvParallelFunc) (guint32 item, guint worker, gpointer data);

/* How many workers are worth having for N_ITEMS: at least 1. */
guint pv_parallel_count_workers (guint32 n_items);

/* Calls FUNC once for each item, which are handed out in ascending order, and waits for all. The
 * caller is worker 0. FALSE when cancelled, and then some items may have been left out. */
gboolean pv_parallel_for (guint32 n_items, guint n_workers, PvParallelFunc func, gpointer data,
                          GCancellable *cancellable);
