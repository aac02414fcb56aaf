/* What a thread of the program shares with the collector. The thread makes it at its first
 * event, and the collector frees it once the thread has exited and its ring is empty. */

#pragma once

#include "instrument/pvi-ring.h"
#include "instrument/pvi-switches.h"

#include <pthread.h>

#define PVI_NAME_SIZE 128

typedef struct PviThread PviThread;

struct PviThread
{
  PviRing ring;

  /* The thread's own. */
  _Alignas(PVI_CACHE_LINE) uint32_t depth;
  bool dropping; /* a zone is open that was dropped, and it takes all that are inside it */
  int core;      /* the last one noted, when there are no switches */
  uint32_t skipped[PV_WIRE_MAX_DEPTH + 1]; /* profviewer_skipped_ outside each open zone */

  /* Fixed once it is published. */
  PviThread *older;
  PviSwitches *switches;
  PviRefusal refusal;
  uint64_t system_id;
  int64_t start_ns;
  uint32_t start_core;

  /* Written by the thread, read by the collector. */
  _Atomic uint64_t n_dropped; /* the collector takes these */
  _Atomic uint64_t first_drop_ticks;
  _Atomic uint64_t last_drop_ticks;
  _Atomic uint64_t exit_ticks; /* 0 while it lives */
  atomic_bool renamed;
  pthread_mutex_t name_lock;
  char name[PVI_NAME_SIZE];
};

extern __thread PviThread *pvi_current_thread
    __attribute__ ((tls_model ("initial-exec"), visibility ("hidden")));

/* The macros read it too, under its exported name. */
extern atomic_bool pvi_recording __asm__("profviewer_recording_")
    __attribute__ ((visibility ("default")));

/* For threads yet to come; call while recording is off. Returns 0 or a negative errno. */
int pvi_threads_configure (size_t ring_bytes, bool use_switches);

/* Sets and returns pvi_current_thread, or NULL if there is no memory. */
PviThread *pvi_thread_attach (void);

/* The threads that have attached since the last call, linked by `older`. The caller owns them. */
PviThread *pvi_threads_take_new (void);
void pvi_thread_free (PviThread *self);
