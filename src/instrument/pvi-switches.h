/* One thread's context switches, from a perf event that needs no privileges. */

#pragma once

#include "wire/pv-wire.h"

typedef enum
{
  PVI_SWITCH_IN,
  PVI_SWITCH_PREEMPTED,
  PVI_SWITCH_WAITING,
  PVI_SWITCH_LOST, /* has no time or core */
} PviSwitchKind;

typedef struct
{
  PviSwitchKind kind;
  uint32_t core;
  int64_t time_ns;
} PviSwitch;

typedef struct PviSwitches PviSwitches;
typedef void (*PviSwitchFunc) (const PviSwitch *change, void *data);

typedef struct
{
  PvWireRefusal refusal;
  int error; /* an errno, or 0 */
} PviRefusal;

/* Watches the calling thread. Returns NULL with the reason if the kernel refuses. */
PviSwitches *pvi_switches_new (PviRefusal *refusal);
void pvi_switches_free (PviSwitches *self);

/* Passes on what has happened since the last call. One reader at a time, on any thread. */
void pvi_switches_read (PviSwitches *self, PviSwitchFunc func, void *data);
