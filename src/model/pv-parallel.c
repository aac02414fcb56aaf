#include "model/pv-parallel.h"

/* Each worker has scratch data of its own, which must not grow with the machine. */
#define MAX_WORKERS 8

typedef struct
{
  guint32 n_items;
  PvParallelFunc func;
  gpointer data;
  GCancellable *cancellable;
  gsize next_item; /* atomic */
} Loop;

typedef struct
{
  Loop *loop;
  guint index;
  GThread *thread;
} Worker;

guint
pv_parallel_count_workers (guint32 n_items)
{
  guint n_cores = MIN (g_get_num_processors (), MAX_WORKERS);

  return CLAMP (n_items, 1, n_cores);
}

static gpointer
work (gpointer data)
{
  const Worker *worker = data;
  Loop *loop = worker->loop;

  while (!g_cancellable_is_cancelled (loop->cancellable))
    {
      gsize item = g_atomic_pointer_add (&loop->next_item, 1);

      if (item >= loop->n_items)
        break;
      loop->func (item, worker->index, loop->data);
    }
  return NULL;
}

gboolean
pv_parallel_for (guint32 n_items, guint n_workers, PvParallelFunc func, gpointer data,
                 GCancellable *cancellable)
{
  Loop loop = { n_items, func, data, cancellable, 0 };
  guint n_busy = MAX (MIN (n_workers, n_items), 1);
  g_autofree Worker *workers = g_new0 (Worker, n_busy);

  /* When the system refuses a thread, the others do its share. */
  for (guint i = 0; i < n_busy; i++)
    {
      workers[i] = (Worker){ &loop, i, NULL };
      if (i > 0)
        workers[i].thread = g_thread_try_new ("pv-parallel", work, &workers[i], NULL);
    }
  work (&workers[0]);
  for (guint i = 1; i < n_busy; i++)
    if (workers[i].thread != NULL)
      g_thread_join (workers[i].thread);
  return !g_cancellable_is_cancelled (cancellable);
}
