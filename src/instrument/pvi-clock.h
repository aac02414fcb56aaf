/* Events are stamped in ticks, which are cheap to read, and turned into CLOCK_MONOTONIC later. */

#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define PVI_NS_PER_MS INT64_C (1000000)

typedef struct
{
  uint64_t ticks;
  int64_t ns;
} PviClockSample;

/* A line through the newest sample, so that an error in the rate never adds up. */
typedef struct
{
  PviClockSample anchor;
  int64_t rate;        /* nanoseconds per tick, with 32 fractional bits */
  int64_t interval_ns; /* until the next sample; it grows as the rate gets known */
} PviClock;

extern bool pvi_clock_uses_cycles __attribute__ ((visibility ("hidden")));

static inline int64_t
pvi_now_ns (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 * PVI_NS_PER_MS + now.tv_nsec;
}

static inline uint64_t
pvi_now_ticks (void)
{
#ifdef __x86_64__
  if (__builtin_expect (pvi_clock_uses_cycles, 1))
    return __builtin_ia32_rdtsc ();
#endif
  return (uint64_t) pvi_now_ns ();
}

static inline int64_t
pvi_clock_to_ns (const PviClock *self, uint64_t ticks)
{
  int64_t elapsed = (int64_t) (ticks - self->anchor.ticks);

#ifdef __x86_64__
  elapsed = (int64_t) (((__int128) elapsed * self->rate) >> 32);
#endif
  return self->anchor.ns + elapsed;
}

/* Decides what a tick is. Call once, before any is read. */
void pvi_clock_choose_source (void);
PviClockSample pvi_clock_sample (void);

void pvi_clock_init (PviClock *self, PviClockSample first, PviClockSample second);
void pvi_clock_correct (PviClock *self, PviClockSample sample);
