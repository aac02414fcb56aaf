#include "instrument/pvi-runs.h"

#include "instrument/pvi-clock.h"
#include "instrument/pvi-records.h"

#include <sys/param.h>

#define MAX_PIECE_NS (100 * PVI_NS_PER_MS)

/* Outermost zones closer than this share a run, or a tight loop would make one for each. */
#define MAX_IDLE_NS 20000

void
pvi_runs_open (PviRuns *self, uint32_t core, int64_t time_ns)
{
  self->start_ns = MAX (time_ns, MAX (self->start_ns, self->log->watermark_ns));
  self->core = core;
  self->running = true;
}

void
pvi_runs_close (PviRuns *self, int64_t time_ns, PvWireRunFlags end)
{
  if (!self->running)
    return;

  time_ns = MAX (self->idle_ns != 0 ? self->idle_ns : time_ns, self->start_ns);
  PVI_WRITE_RECORD (&self->log->buffer, PV_WIRE_RECORD_RUNS, self->thread, self->core,
                    self->start_ns, time_ns - self->start_ns,
                    end | (self->lost ? PV_WIRE_RUN_LOST_BEFORE : 0));
  self->start_ns = time_ns;
  self->running = end == PV_WIRE_RUN_CONTINUES;
  self->lost = false;
}

void
pvi_runs_add_switch (PviRuns *self, const PviSwitch *change)
{
  switch (change->kind)
    {
    case PVI_SWITCH_LOST:
      self->running = false;
      self->lost = true;
      break;

    case PVI_SWITCH_IN:
      pvi_runs_open (self, change->core, change->time_ns);
      break;

    case PVI_SWITCH_PREEMPTED:
    case PVI_SWITCH_WAITING:
      self->core = change->core;
      pvi_runs_close (self, change->time_ns,
                      change->kind == PVI_SWITCH_WAITING ? PV_WIRE_RUN_WAITING
                                                         : PV_WIRE_RUN_PREEMPTED);
      break;
    }
}

static bool
has_idled (const PviRuns *self, int64_t time_ns)
{
  return self->idle_ns != 0 && time_ns - self->idle_ns > MAX_IDLE_NS;
}

void
pvi_runs_add_edge (PviRuns *self, uint32_t core, int64_t time_ns, bool in_zone)
{
  if (core != self->core || has_idled (self, time_ns))
    pvi_runs_close (self, time_ns, PV_WIRE_RUN_UNKNOWN);
  if (!self->running && in_zone)
    pvi_runs_open (self, core, time_ns);
  self->idle_ns = in_zone ? 0 : time_ns;
}

int64_t
pvi_runs_settle (PviRuns *self, int64_t horizon_ns)
{
  if (has_idled (self, horizon_ns))
    pvi_runs_close (self, horizon_ns, PV_WIRE_RUN_UNKNOWN);
  else if (self->idle_ns == 0 && horizon_ns - self->start_ns > MAX_PIECE_NS)
    pvi_runs_close (self, horizon_ns, PV_WIRE_RUN_CONTINUES);

  return self->running ? MIN (self->start_ns, horizon_ns) : horizon_ns;
}
