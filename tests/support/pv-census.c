#include "support/pv-census.h"

#include <malloc.h>

static guint
count_entries (const char *path)
{
  g_autoptr (GDir) dir = g_dir_open (path, 0, NULL);
  guint count = 0;

  g_assert_nonnull (dir);
  while (g_dir_read_name (dir) != NULL)
    count++;
  return count;
}

guint
pv_test_count_descriptors (void)
{
  return count_entries ("/proc/self/fd");
}

guint
pv_test_count_threads (void)
{
  return count_entries ("/proc/self/task");
}

gint64
pv_test_count_heap_bytes (void)
{
  struct mallinfo2 info = mallinfo2 ();

  return (gint64) (info.uordblks + info.hblkhd);
}
