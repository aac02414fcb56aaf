/* The memory of an array that can grow with the length of a run. Safe on any thread.
 *
 * A slab is charged to the memory budget. One that is too large for that is a mapped, nameless file
 * in the cache directory, whose pages come back from the disk when they are touched.
 */
#pragma once

#include <glib.h>

typedef struct PvSlab PvSlab;

PvSlab *pv_slab_new (gsize size);
PvSlab *pv_slab_ref (PvSlab *self);
void pv_slab_unref (PvSlab *self);

guint8 *pv_slab_get_bytes (const PvSlab *self);
/* Grows to SIZE without moving, if it can. One thread at a time may call this. */
gboolean pv_slab_grow (PvSlab *self, gsize size);

/* Hands the pages of all mapped slabs back to the system. Their contents stay. */
void pv_slabs_release_pages (void);

#define PV_SLAB_ROWS_PER_RELEASE (1U << 18)

/* A long pass over a slab calls this with each ROW, so as not to leave all of it in memory. */
static inline void
pv_slabs_pace (guint32 row)
{
  if (G_UNLIKELY ((row + 1) % PV_SLAB_ROWS_PER_RELEASE == 0))
    pv_slabs_release_pages ();
}
