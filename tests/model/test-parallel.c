#include "model/pv-parallel.h"

#define N_ITEMS 10000
#define N_WORKERS 4

typedef struct
{
  int visits[N_ITEMS];
  int busy[N_WORKERS];
  GCancellable *cancellable;
} Tally;

static void
visit (guint32 item, guint worker, gpointer data)
{
  Tally *tally = data;

  g_assert_cmpuint (worker, <, N_WORKERS);
  g_assert_cmpint (g_atomic_int_add (&tally->busy[worker], 1), ==, 0);
  g_atomic_int_inc (&tally->visits[item]);
  if (item == 10)
    g_cancellable_cancel (tally->cancellable);
  g_atomic_int_add (&tally->busy[worker], -1);
}

static void
test_each_item_once (void)
{
  static const guint32 sizes[] = { 0, 1, 3, N_ITEMS };

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      g_autofree Tally *tally = g_new0 (Tally, 1);

      g_assert_cmpuint (pv_parallel_count_workers (sizes[i]), >=, 1);
      g_assert_true (pv_parallel_for (sizes[i], N_WORKERS, visit, tally, NULL));
      for (guint32 item = 0; item < N_ITEMS; item++)
        g_assert_cmpint (tally->visits[item], ==, item < sizes[i]);
    }
}

static void
test_cancel (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autofree Tally *tally = g_new0 (Tally, 1);

  tally->cancellable = cancellable;
  g_assert_false (pv_parallel_for (N_ITEMS, 1, visit, tally, cancellable));
  g_assert_cmpint (tally->visits[10], ==, 1);
  g_assert_cmpint (tally->visits[11], ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/parallel/each-item-once", test_each_item_once);
  g_test_add_func ("/parallel/cancel", test_cancel);
  return g_test_run ();
}
