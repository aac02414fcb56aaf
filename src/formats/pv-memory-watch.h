/* Stops a decoder before it runs out of memory. Most formats may come in any order, so their events
 * wait in arrays that only grow, and GLib aborts when one cannot. Watching the process, and not
 * each array, covers them all at no cost per event. */
#pragma once

#include <glib.h>

/* All zero is a new watch. For one thread. */
typedef struct
{
  const char *root; /* where "proc" and "sys" are; NULL for "/" */
  guint64 n_fed_bytes;
  guint64 next_look_bytes;
  gboolean has_looked;
  guint64 first_used_bytes;
  guint64 last_data_bytes;
  guint64 longest_step_bytes;
} PvMemoryWatch;

/* Call it after decoding LENGTH more bytes. Fails once the process has taken three quarters of the
 * memory that was free, or when a resource limit leaves no room for an array to grow again. */
gboolean pv_memory_watch_check (PvMemoryWatch *self, gsize length, GError **error);

/* Fails unless the process can take N_BYTES more, for the work after the last event. */
gboolean pv_memory_check_room (guint64 n_bytes, GError **error);
