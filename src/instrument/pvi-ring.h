/* A queue of 64-bit words from one thread to the collector, with no lock.
 *
 * An entry's first word is ticks << 3 | kind. Room for an END of every zone that can be open is
 * always held back, so a zone whose BEGIN got in never loses its END. */

#pragma once

#include "wire/pv-wire.h"

#include <stdatomic.h>

typedef enum
{
  PVI_ENTRY_END,
  PVI_ENTRY_BEGIN,   /* site id */
  PVI_ENTRY_ABANDON, /* an END that the thread exited without */
  PVI_ENTRY_OTHER,   /* size << 32 | PvWireEvent, the event's payload padded to whole words */
  PVI_ENTRY_CORE,    /* core */
} PviEntry;

enum
{
  PVI_ENTRY_BITS = 3,
  PVI_ENTRY_MASK = 7,
  PVI_CACHE_LINE = 64,
};

typedef struct
{
  uint64_t *words;
  uint64_t mask;
  _Alignas(PVI_CACHE_LINE) _Atomic uint64_t head;
  uint64_t limit; /* how far the head may go before the writer looks at the tail again */
  _Alignas(PVI_CACHE_LINE) _Atomic uint64_t tail;
} PviRing;

static inline uint64_t
pvi_ring_get_head (const PviRing *self)
{
  return atomic_load_explicit (&self->head, memory_order_relaxed);
}

static inline bool
pvi_ring_has_room (PviRing *self, uint64_t n_words)
{
  uint64_t end = pvi_ring_get_head (self) + n_words;

  if (__builtin_expect (end <= self->limit, 1))
    return true;

  self->limit =
      atomic_load_explicit (&self->tail, memory_order_acquire) + self->mask + 1 - PV_WIRE_MAX_DEPTH;
  return end <= self->limit;
}

static inline void
pvi_ring_push (PviRing *self, PviEntry kind, uint64_t ticks, const uint64_t *rest, size_t n_rest)
{
  uint64_t *words = self->words;
  uint64_t mask = self->mask;
  uint64_t head = pvi_ring_get_head (self);

  words[head++ & mask] = ticks << PVI_ENTRY_BITS | kind;
  for (size_t i = 0; i < n_rest; i++)
    words[head++ & mask] = rest[i];
  atomic_store_explicit (&self->head, head, memory_order_release);
}
