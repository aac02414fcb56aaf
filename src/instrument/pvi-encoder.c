#include "instrument/pvi-encoder.h"

#include "instrument/pvi-records.h"

#include <sys/param.h>

/* A record is ended once it passes this size, which leaves room for the largest event. */
#define FULL_RECORD_SIZE (PVI_BUFFER_ROOM - 2 * PV_WIRE_MAX_STRING_SIZE)

void
pvi_encoder_init (PviEncoder *self, PviThread *thread, uint64_t id, PviRunLog *log)
{
  memset (self, 0, offsetof (PviEncoder, open));
  self->thread = thread;
  self->id = id;
  self->time_ns = thread->start_ns;
  self->core = thread->start_core;
  self->runs = (PviRuns){ .log = log, .thread = id };

  if (thread->switches != NULL)
    pvi_runs_open (&self->runs, thread->start_core, thread->start_ns);
}

void
pvi_encoder_mark (PviEncoder *self)
{
  PviThread *thread = self->thread;
  PviProgress progress = { 0 };

  /* The head is read last, so that it covers every event from before the drops. */
  if (thread->n_dropped > 0)
    {
      progress.first_drop_ticks = thread->first_drop_ticks;
      progress.n_dropped = atomic_exchange (&thread->n_dropped, 0);
      progress.last_drop_ticks = thread->last_drop_ticks;
    }
  progress.head = atomic_load_explicit (&thread->ring.head, memory_order_acquire);
  self->progress = progress;
}

static uint8_t *
begin_events (const PviEncoder *self, int64_t base_ns, PviBuffer *out)
{
  uint8_t *at = pv_wire_put_varint (pvi_record_begin (out, PV_WIRE_RECORD_EVENTS), self->id);

  return pv_wire_put_varint (at, (uint64_t) base_ns);
}

static inline uint8_t *
put_head (uint8_t *at, int64_t delta_ns, PvWireTag tag)
{
  return pv_wire_put_short_varint (at, (uint64_t) delta_ns << PV_WIRE_TAG_BITS | tag);
}

static uint8_t *
put_other (uint8_t *at, int64_t delta_ns, PvWireEvent kind, const uint8_t *from, const uint8_t *to)
{
  at = pv_wire_put_varint (put_head (at, delta_ns, PV_WIRE_TAG_OTHER), kind);
  return pv_wire_put_string (at, (const char *) from, (size_t) (to - from));
}

/* Moves TAIL past the rest of the entry. */
static uint8_t *
put_other_entry (uint8_t *at, int64_t delta_ns, const PviRing *ring, uint64_t *tail)
{
  uint64_t first = ring->words[(*tail)++ & ring->mask];
  size_t size = first >> 32;

  at = pv_wire_put_varint (put_head (at, delta_ns, PV_WIRE_TAG_OTHER), (uint32_t) first);
  at = pv_wire_put_varint (at, size);
  for (size_t i = 0; i < size; i += 8)
    memcpy (at + i, &ring->words[(*tail)++ & ring->mask], 8);
  return at + size;
}

static uint8_t *
put_abandoned_end (uint8_t *at, int64_t delta_ns, uint32_t site)
{
  uint8_t payload[2 * PV_WIRE_MAX_VARINT_SIZE];
  uint8_t *end = pv_wire_put_varint (payload, PV_WIRE_MISTAKE_OPEN_AT_EXIT);

  at = put_other (at, delta_ns, PV_WIRE_EVENT_MISTAKE, payload, pv_wire_put_varint (end, site));
  return put_head (at, 0, PV_WIRE_TAG_END);
}

/* Writes one record. Returns whether there may be more up to UNTIL_TICKS. The state is held in
 * locals, because a store of a byte could alias any field. */
static bool
encode_record (PviEncoder *self, const PviClock *shared_clock, uint64_t until_ticks, PviBuffer *out,
               PviBuffer *digest)
{
  PviRing *ring = &self->thread->ring;
  const PviClock clock = *shared_clock;
  const uint64_t *words = ring->words;
  const uint64_t mask = ring->mask, head = self->progress.head;
  const bool by_edges = self->thread->switches == NULL;
  uint64_t tail = atomic_load_explicit (&ring->tail, memory_order_relaxed);
  int64_t time_ns = self->time_ns;
  uint32_t depth = self->depth, least_depth = self->least_depth;
  uint8_t *const start = begin_events (self, time_ns, out);
  uint8_t *at = start;

  while (tail < head && at < start + FULL_RECORD_SIZE
         && words[tail & mask] >> PVI_ENTRY_BITS <= until_ticks)
    {
      uint64_t word = words[tail++ & mask];
      PviEntry kind = word & PVI_ENTRY_MASK;
      int64_t delta_ns = pvi_clock_to_ns (&clock, word >> PVI_ENTRY_BITS) - time_ns;

      if (kind == PVI_ENTRY_CORE)
        {
          self->core = (uint32_t) words[tail++ & mask];
          continue;
        }

      /* A correction of the clock must not turn time back. */
      delta_ns = MAX (delta_ns, 0);
      time_ns += delta_ns;

      if (kind == PVI_ENTRY_END)
        {
          depth--;
          at = put_head (at, delta_ns, PV_WIRE_TAG_END);
        }
      else if (kind == PVI_ENTRY_BEGIN)
        {
          uint32_t site = (uint32_t) words[tail++ & mask];

          self->open[depth].start_ns = time_ns;
          self->open[depth++].site = site;
          at = pv_wire_put_short_varint (put_head (at, delta_ns, PV_WIRE_TAG_BEGIN), site);
        }
      else if (kind == PVI_ENTRY_ABANDON)
        {
          at = put_abandoned_end (at, delta_ns, self->open[--depth].site);
        }
      else
        {
          uint64_t next = tail;

          if ((uint32_t) words[tail & mask] == PV_WIRE_EVENT_FRAME)
            PVI_WRITE_RECORD (digest, PV_WIRE_RECORD_EVENTS, self->id, time_ns, PV_WIRE_TAG_OTHER,
                              PV_WIRE_EVENT_FRAME, 0);
          at = put_other_entry (at, delta_ns, ring, &next);
          tail = next;
          continue;
        }

      least_depth = MIN (least_depth, depth);
      if (by_edges)
        pvi_runs_add_edge (&self->runs, self->core, time_ns, depth > 0);
    }

  atomic_store_explicit (&ring->tail, tail, memory_order_release);
  self->time_ns = time_ns;
  self->depth = depth;
  self->least_depth = least_depth;
  if (at > start)
    pvi_record_end (out, at);
  return at >= start + FULL_RECORD_SIZE;
}

static void
write_drop (PviEncoder *self, const PviClock *clock, PviBuffer *out)
{
  int64_t first_ns = pvi_clock_to_ns (clock, self->progress.first_drop_ticks);
  int64_t last_ns = pvi_clock_to_ns (clock, self->progress.last_drop_ticks);
  uint8_t payload[2 * PV_WIRE_MAX_VARINT_SIZE];
  uint8_t *end = pv_wire_put_varint (payload, self->progress.n_dropped);

  self->time_ns = MAX (self->time_ns, last_ns);
  end = pv_wire_put_varint (end, (uint64_t) MAX (self->time_ns - first_ns, 0));
  pvi_record_end (out, put_other (begin_events (self, self->time_ns, out), 0, PV_WIRE_EVENT_DROP,
                                  payload, end));
}

static void
write_begins (const PviEncoder *self, uint32_t first_depth, PviBuffer *out)
{
  for (uint32_t i = first_depth; i < self->depth; i++)
    PVI_WRITE_RECORD (out, PV_WIRE_RECORD_EVENTS, self->id, self->open[i].start_ns,
                      PV_WIRE_TAG_BEGIN, self->open[i].site);
}

static void
write_digest (const PviEncoder *self, uint32_t old_depth, PviBuffer *digest)
{
  uint8_t *at = begin_events (self, self->time_ns, digest);

  for (uint32_t depth = old_depth; depth > self->least_depth; depth--)
    at = put_head (at, 0, PV_WIRE_TAG_END);
  pvi_record_end (digest, at);
  write_begins (self, self->least_depth, digest);
}

void
pvi_encoder_drain (PviEncoder *self, const PviClock *clock, PviBuffer *out, PviBuffer *digest)
{
  uint32_t old_depth = self->least_depth = self->depth;
  size_t old_size = out->size;

  if (self->progress.n_dropped > 0)
    {
      while (encode_record (self, clock, self->progress.last_drop_ticks, out, digest))
        continue;
      write_drop (self, clock, out);
    }

  while (encode_record (self, clock, UINT64_MAX, out, digest))
    continue;
  if (out->size != old_size)
    write_digest (self, old_depth, digest);
}

void
pvi_encoder_write_open_zones (const PviEncoder *self, PviBuffer *out)
{
  write_begins (self, 0, out);
}
