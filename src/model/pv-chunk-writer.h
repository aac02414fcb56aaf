/* Writes chunks with their summaries. */
#pragma once

#include "model/pv-chunk-reader.h"

/* The description of EVENTS, with no blocks yet. */
PvChunk pv_chunk_describe (const PvEvents *events, guint64 first_event, guint32 n_open);
/* Fills in the offsets of LEAF. */
void pv_chunk_write_leaf (PvStore *store, PvChunk *leaf, const PvEvents *events,
                          gboolean is_counter);
/* The group above PV_GROUP_SIZE chunks, whose summaries it reads back from the reader's store. */
PvChunk pv_chunk_write_group (const PvChunkReader *reader, const PvChunk *children);
