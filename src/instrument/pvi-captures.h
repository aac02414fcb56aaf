/* The files that hold a part of the stream: those of profviewer_capture_*() and of the trigger.
 * Requests come from any thread; these functions are for the library's. */

#pragma once

#include "instrument/pvi-history.h"

/* Requests are accepted between these two. Stopping completes every file. */
void pvi_captures_start (void);
void pvi_captures_stop (const PviHistory *history);

/* Writes the time from FROM_NS to TO_NS to PATH, from the next update on. */
void pvi_captures_add (const char *path, int64_t from_ns, int64_t to_ns);

/* Call once HISTORY has BATCH, before it is trimmed. Returns the time from which it is needed. */
int64_t pvi_captures_update (const PviHistory *history, const PviBuffer *batch);
