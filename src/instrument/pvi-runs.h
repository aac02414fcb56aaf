/* Turns one thread's switches, or the cores seen at its zone edges, into RUNS records. */

#pragma once

#include "instrument/pvi-buffer.h"
#include "instrument/pvi-switches.h"

/* Shared by all threads. */
typedef struct
{
  PviBuffer buffer;
  int64_t watermark_ns; /* no run is written that starts before it */
} PviRunLog;

typedef struct
{
  PviRunLog *log;
  uint64_t thread;
  int64_t start_ns; /* of the open run, or else the end of the last */
  int64_t idle_ns;  /* by zone edges: when the outermost zone ended, or 0 inside one */
  uint32_t core;
  bool running;
  bool lost;
} PviRuns;

void pvi_runs_open (PviRuns *self, uint32_t core, int64_t time_ns);
void pvi_runs_close (PviRuns *self, int64_t time_ns, PvWireRunFlags end);

void pvi_runs_add_switch (PviRuns *self, const PviSwitch *change);
void pvi_runs_add_edge (PviRuns *self, uint32_t core, int64_t time_ns, bool in_zone);

/* Everything before HORIZON_NS has been added. Writes a piece of a long run, so that a busy
 * thread shows live, and returns the time before which no later run starts. */
int64_t pvi_runs_settle (PviRuns *self, int64_t horizon_ns);
