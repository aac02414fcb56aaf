#include "model/pv-sorting-queue.h"

typedef struct
{
  gint32 key;
  guint32 serial;
} Item;

static int
compare_keys (gconstpointer a, gconstpointer b)
{
  return ((const Item *) a)->key - ((const Item *) b)->key;
}

static void
collect (gpointer released, gconstpointer item)
{
  g_array_append_vals (released, item, 1);
}

static void
check_release (PvSortingQueue *queue, GArray *reference, gint32 last_key)
{
  g_autoptr (GArray) released = g_array_new (FALSE, FALSE, sizeof (Item));
  guint n_ripe = 0;

  g_array_sort (reference, compare_keys);
  while (n_ripe < reference->len && g_array_index (reference, Item, n_ripe).key <= last_key)
    n_ripe++;

  pv_sorting_queue_release (queue, &(Item){ .key = last_key }, collect, released);
  g_assert_cmpmem (released->data, released->len * sizeof (Item), reference->data,
                   n_ripe * sizeof (Item));
  if (n_ripe > 0)
    g_array_remove_range (reference, 0, n_ripe);
  g_assert_cmpuint (pv_sorting_queue_get_length (queue), ==, reference->len);
}

static void
test_matches_stable_sort (void)
{
  g_autoptr (PvSortingQueue) queue = pv_sorting_queue_new (sizeof (Item), compare_keys);
  g_autoptr (GArray) reference = g_array_new (FALSE, FALSE, sizeof (Item));

  for (guint32 serial = 0; serial < 20000; serial++)
    {
      Item item = { (gint32) serial / 100 + g_test_rand_int_range (0, 20), serial };

      pv_sorting_queue_push (queue, &item);
      g_array_append_val (reference, item);
      if (g_test_rand_int_range (0, 50) == 0)
        check_release (queue, reference, item.key - g_test_rand_int_range (0, 30));
    }
  check_release (queue, reference, 1000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sorting-queue/matches-stable-sort", test_matches_stable_sort);
  return g_test_run ();
}
