#include "instrument/pvi-clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_INTERVAL_NS (100 * PVI_NS_PER_MS)

bool pvi_clock_uses_cycles;

/* The kernel keeps time by the cycle counter only while it is steady and equal on all cores.
 * Under a hypervisor it may prefer its own clock, which is built on the same counter. */
void
pvi_clock_choose_source (void)
{
#ifdef __x86_64__
  FILE *file = fopen ("/sys/devices/system/clocksource/clocksource0/available_clocksource", "re");
  char name[32];

  if (file == NULL)
    return;
  while (fscanf (file, "%31s", name) == 1)
    if (strcmp (name, "tsc") == 0)
      pvi_clock_uses_cycles = true;
  fclose (file);
#endif
}

/* The tightest of a few tries, because any one may be interrupted. */
PviClockSample
pvi_clock_sample (void)
{
  PviClockSample best = { 0, 0 };
  uint64_t best_width = UINT64_MAX;

  for (int i = 0; i < 4; i++)
    {
      uint64_t before = pvi_now_ticks ();
      int64_t ns = pvi_now_ns ();
      uint64_t width = pvi_now_ticks () - before;

      if (width < best_width)
        {
          best_width = width;
          best = (PviClockSample){ pvi_clock_uses_cycles ? before + width / 2 : (uint64_t) ns, ns };
        }
    }
  return best;
}

static int64_t
measure_rate (PviClockSample from, PviClockSample to)
{
  if (to.ticks <= from.ticks)
    return 0;
  return (int64_t) ((double) (to.ns - from.ns) / (double) (to.ticks - from.ticks) * 0x1p32);
}

void
pvi_clock_init (PviClock *self, PviClockSample first, PviClockSample second)
{
  *self = (PviClock){ second, measure_rate (first, second), PVI_NS_PER_MS };
}

void
pvi_clock_correct (PviClock *self, PviClockSample sample)
{
  int64_t error_ns = llabs (pvi_clock_to_ns (self, sample.ticks) - sample.ns);
  int64_t elapsed_ns = sample.ns - self->anchor.ns;

  /* A suspend makes the counter jump, which says nothing about its rate. */
  if (error_ns > PVI_NS_PER_MS && error_ns > elapsed_ns / 10)
    {
      self->anchor = sample;
    }
  else if (elapsed_ns >= self->interval_ns)
    {
      self->rate = measure_rate (self->anchor, sample);
      self->anchor = sample;
      self->interval_ns = elapsed_ns < MAX_INTERVAL_NS / 2 ? elapsed_ns * 2 : MAX_INTERVAL_NS;
    }
}
