/* Gathers every thread's events into the stream. It lasts as long as the process, because
 * threads and their open zones outlive a stop. One thread uses it at a time. */

#pragma once

#include "instrument/pvi-buffer.h"

/* Prepares for recording; call while it is off. Returns 0 or a negative errno. */
int pvi_collector_prepare (const char *program, size_t ring_bytes, bool use_switches);

/* Appends what has happened since the last call. With LAST, it also ends the stream. For DIGEST,
 * see pvi_encoder_drain (). */
void pvi_collector_collect (PviBuffer *out, PviBuffer *digest, bool last);

/* Appends what a new viewer needs before the next collection makes sense to it. */
void pvi_collector_introduce (PviBuffer *out);

/* What a viewer knew when it stopped taking collections. */
typedef struct PviBookmark PviBookmark;

/* Call between collections. Returns NULL if there is no memory; release it with free (). */
PviBookmark *pvi_collector_dup_bookmark (void);

/* Appends a SKIP, and what that viewer needs before the next collection makes sense to it. */
void pvi_collector_resume (const PviBookmark *bookmark, PviBuffer *out);
