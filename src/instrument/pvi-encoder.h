/* Turns one thread's ring into EVENTS records, and remembers which of its zones are open.
 * For the collector's thread. */

#pragma once

#include "instrument/pvi-clock.h"
#include "instrument/pvi-runs.h"
#include "instrument/pvi-thread.h"

/* How far the thread had got at some moment. */
typedef struct
{
  uint64_t head;
  uint64_t n_dropped;
  uint64_t first_drop_ticks;
  uint64_t last_drop_ticks;
} PviProgress;

typedef struct
{
  PviThread *thread;
  uint64_t id;
  PviRuns runs;
  PviProgress progress;
  int64_t time_ns; /* of the last event */
  uint32_t core;
  uint32_t depth;
  uint32_t least_depth; /* in this drain */
  struct
  {
    int64_t start_ns;
    uint32_t site;
  } open[PV_WIRE_MAX_DEPTH];
} PviEncoder;

void pvi_encoder_init (PviEncoder *self, PviThread *thread, uint64_t id, PviRunLog *log);

/* Marking fixes what the next drain takes, so that its sites can be written in between. */
void pvi_encoder_mark (PviEncoder *self);
/* DIGEST gets a few EVENTS records that stand for all those in OUT: they have the same frame marks
 * and latest time, and leave the same zones open. */
void pvi_encoder_drain (PviEncoder *self, const PviClock *clock, PviBuffer *out, PviBuffer *digest);

void pvi_encoder_write_open_zones (const PviEncoder *self, PviBuffer *out);
