/* Catalog and index blocks: what tells a reader where the chunks are.
 *
 * A catalog block holds the changes since the one before, so a file that was never finished opens
 * by applying them in turn. The index is the same thing with everything in it.
 */
#pragma once

#include "model/pv-catalog.h"
#include "model/pv-chunk.h"
#include "model/pv-store.h"

/* A track's roots from number `first` on are new. */
typedef struct
{
  guint32 track;
  guint32 first;
  const GArray *roots; /* all of them, as PvChunk */
} PvRootChange;

void pv_journal_append (PvStore *store, PvCatalog *catalog, const PvRootChange *changes,
                        guint32 n_changes);
/* A catalog block that needs none before it. ROOTS has a GArray of PvChunk for each track. */
void pv_journal_append_all (PvStore *store, PvCatalog *catalog, const GPtrArray *roots);
/* The same as the index, and then the trailer. */
void pv_journal_close (PvStore *store, PvCatalog *catalog, const GPtrArray *roots);

/* Applies the block to CATALOG and ROOTS. FALSE when it is damaged. */
gboolean pv_journal_apply (PvStore *store, guint64 offset, PvBlockKind kind, PvCatalog *catalog,
                           GPtrArray *roots);
