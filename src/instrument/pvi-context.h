/* What remains of records once their events are forgotten: all that a reader needs for the rest
 * of the stream to make sense. One thread uses it at a time. */

#pragma once

#include "instrument/pvi-scan.h"

typedef struct PviContext PviContext;

/* NULL without memory. */
PviContext *pvi_context_new (void);
PviContext *pvi_context_dup (const PviContext *self);
void pvi_context_free (PviContext *self);

void pvi_context_fold (PviContext *self, const uint8_t *records, size_t size);

/* The same, without reading the events of RECORDS: DIGEST stands for them. */
void pvi_context_fold_digested (PviContext *self, PvWireReader records, PvWireReader digest);

/* Folds the events of thread ID that come before UNTIL_NS, and moves EVENTS and BASE_NS past them.
 */
void pvi_context_fold_events (PviContext *self, uint64_t id, PvWireReader *events, int64_t *base_ns,
                              int64_t until_ns);

/* The stream's header, and everything but the open zones. */
void pvi_context_write_definitions (const PviContext *self, PviBuffer *out);

/* These write open zones as BEGINs and forget them. */
void pvi_context_flush_thread (PviContext *self, uint64_t id, PviBuffer *out);
void pvi_context_flush (PviContext *self, PviBuffer *out);
