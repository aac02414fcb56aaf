/* Passes on the part of a stream that lies between two times, both included. Zones that are open
 * at the first keep their true starts; those open at the second stay open. */

#pragma once

#include "instrument/pvi-context.h"

typedef struct
{
  int64_t from_ns;
  int64_t to_ns;       /* INT64_MAX until it is known */
  PviContext *context; /* of what came before from_ns; owned, and NULL without memory */
} PviCut;

void pvi_cut_pass (PviCut *self, const uint8_t *records, size_t size, PviBuffer *out);

/* Writes the open zones of the threads that have been silent, and frees the context. */
void pvi_cut_end (PviCut *self, PviBuffer *out);
