/* Small searches that may read chunks, such as finding the zone under a click. They run off the
 * main thread one at a time, and finish in the order in which they were asked for. Main thread. */
#pragma once

#include <glib.h>

typedef struct
{
  /* Called on another thread. NULL for a step that only waits for its turn. */
  void (*find) (gpointer data);
  /* What it adds to the same queue comes next, ahead of everything that waits. */
  void (*finish) (gpointer data);
  GDestroyNotify free;
} PvLookupClass;

typedef struct PvLookups PvLookups;

PvLookups *pv_lookups_new (void);
/* No lookup finishes after this. */
void pv_lookups_free (PvLookups *self);

/* KLASS is static, and DATA is taken over. With nothing to find or wait for, it finishes at once.
 */
void pv_lookups_add (PvLookups *self, const PvLookupClass *klass, gpointer data);
/* The same, in place of those that have not begun. */
void pv_lookups_replace (PvLookups *self, const PvLookupClass *klass, gpointer data);
