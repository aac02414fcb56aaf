#include "instrument/pvi-overhead.h"

#include "instrument/pvi-clock.h"
#include "instrument/pvi-records.h"
#include "instrument/pvi-ring.h"

#include <sys/param.h>

#define INTERVAL_NS (500 * PVI_NS_PER_MS)

enum
{
  N_ROUNDS = 5,
  N_ZONES = 200,
  N_WORDS = 1024,
};

/* These do a zone's work on a ring of their own. The public calls would record, or do nothing while
 * profiling is off. */
static __attribute__ ((noinline)) void
begin_zone (PviRing *ring)
{
  if (pvi_ring_has_room (ring, 2))
    pvi_ring_push (ring, PVI_ENTRY_BEGIN, pvi_now_ticks (), &(uint64_t){ 1 }, 1);
}

static __attribute__ ((noinline)) void
end_zone (PviRing *ring)
{
  pvi_ring_push (ring, PVI_ENTRY_END, pvi_now_ticks (), NULL, 0);
}

/* The best of a few rounds, because any one may be interrupted. */
void
pvi_overhead_init (PviOverhead *self)
{
  uint64_t words[N_WORDS];
  PviRing ring = { .words = words, .mask = N_WORDS - 1, .limit = UINT64_MAX };
  int64_t best_ns = INT64_MAX;

  for (int round = 0; round < N_ROUNDS; round++)
    {
      int64_t start_ns = pvi_now_ns ();
      int64_t elapsed_ns;

      for (int i = 0; i < N_ZONES; i++)
        {
          begin_zone (&ring);
          end_zone (&ring);
        }
      elapsed_ns = pvi_now_ns () - start_ns;
      best_ns = MIN (best_ns, elapsed_ns);
    }
  *self = (PviOverhead){ .zone_cost_ps = (uint64_t) best_ns * 1000 / N_ZONES };
}

void
pvi_overhead_write (PviOverhead *self, PviBuffer *out, bool last)
{
  int64_t now_ns = pvi_now_ns ();
  struct timespec cpu;

  if ((now_ns < self->due_ns && !last) || clock_gettime (CLOCK_THREAD_CPUTIME_ID, &cpu) != 0)
    return;

  self->due_ns = now_ns + INTERVAL_NS;
  PVI_WRITE_RECORD (out, PV_WIRE_RECORD_OVERHEAD, now_ns, self->zone_cost_ps,
                    cpu.tv_sec * 1000 * PVI_NS_PER_MS + cpu.tv_nsec);
}
