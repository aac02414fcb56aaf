/* What the library costs the program, as OVERHEAD records. For the library's thread alone. */

#pragma once

#include "instrument/pvi-buffer.h"

#include <stdint.h>

typedef struct
{
  uint64_t zone_cost_ps;
  int64_t due_ns;
} PviOverhead;

/* Measures a zone, in under 0.1 ms and leaving no events. Call after the clock's source is chosen.
 */
void pvi_overhead_init (PviOverhead *self);

/* Appends a record with the calling thread's CPU time: at the first call, then twice a second, and
 * always with LAST. Call before each collection, since nothing may follow GOODBYE. */
void pvi_overhead_write (PviOverhead *self, PviBuffer *out, bool last);
