/* The latest batches of the stream, and the times of its frame marks. Marks are numbered from 0;
 * frame N lies between marks N and N + 1. One thread uses it at a time. */

#pragma once

#include "instrument/pvi-cut.h"

#define PVI_HISTORY_MAX_FRAMES 14400

typedef struct PviHistory PviHistory;

/* NULL without memory. */
PviHistory *pvi_history_new (size_t max_bytes);
void pvi_history_free (PviHistory *self);

/* Keeps BATCH whatever its size, until the next trim. Its events are not read: DIGEST stands for
 * them, as pvi_encoder_drain () describes. */
void pvi_history_add (PviHistory *self, const PviBuffer *batch, const PviBuffer *digest);

/* Forgets what lies before KEEP_NS, and more if that is needed to fit in the bytes. */
void pvi_history_trim (PviHistory *self, int64_t keep_ns);

/* Whether the next trim must take something from TIME_NS on to fit in the bytes. */
bool pvi_history_is_losing (const PviHistory *self, int64_t time_ns);

/* From this time on, nothing has been forgotten. */
int64_t pvi_history_get_start_ns (const PviHistory *self);

/* The marks from the first up to, but not including, the count are in the history. */
uint64_t pvi_history_get_first_mark (const PviHistory *self);
uint64_t pvi_history_count_marks (const PviHistory *self);
int64_t pvi_history_get_mark_ns (const PviHistory *self, uint64_t mark);

/* Starts a stream in OUT and passes the history through CUT, whose times are set. The caller may
 * pass it later batches, and must end it. */
void pvi_history_replay (const PviHistory *self, PviCut *cut, PviBuffer *out);
