/* What this process holds, to find leaks by. */
#pragma once

#include <glib.h>

guint pv_test_count_descriptors (void);
guint pv_test_count_threads (void);
/* In use, by malloc's own count. Under a sanitizer, which finds leaks itself, it does not change.
 */
gint64 pv_test_count_heap_bytes (void);
