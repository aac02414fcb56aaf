/* The calls that run on the program's threads. After a thread's first event they take no lock,
 * allocate nothing and make no system call. */

#include "instrument/pvi-clock.h"
#include "instrument/pvi-sites.h"
#include "instrument/pvi-text.h"
#include "instrument/pvi-thread.h"

#include <sched.h>

#define UNLIKELY(condition) __builtin_expect (!!(condition), 0)

static inline bool
is_recording (void)
{
  return atomic_load_explicit (&pvi_recording, memory_order_acquire);
}

static inline PviThread *
get_recording_thread (void)
{
  if (!is_recording ())
    return NULL;
  return UNLIKELY (pvi_current_thread == NULL) ? pvi_thread_attach () : pvi_current_thread;
}

static inline uint32_t
get_site_id (ProfviewerSite *site)
{
  uint32_t id = __atomic_load_n (&site->id, __ATOMIC_ACQUIRE);

  return UNLIKELY (id == 0) ? pvi_sites_register (site) : id;
}

static __attribute__ ((noinline)) void
count_drop (PviThread *self)
{
  uint64_t ticks = pvi_now_ticks ();

  if (atomic_load_explicit (&self->n_dropped, memory_order_relaxed) == 0)
    atomic_store_explicit (&self->first_drop_ticks, ticks, memory_order_relaxed);
  atomic_store_explicit (&self->last_drop_ticks, ticks, memory_order_release);
  atomic_fetch_add_explicit (&self->n_dropped, 1, memory_order_release);
}

static __attribute__ ((noinline)) void
note_core (PviThread *self)
{
  int core = sched_getcpu ();

  if (core != self->core && core >= 0 && pvi_ring_has_room (&self->ring, 2))
    {
      self->core = core;
      pvi_ring_push (&self->ring, PVI_ENTRY_CORE, pvi_now_ticks (), &(uint64_t){ core }, 1);
    }
}

static void
push_or_drop (PviThread *self, PviEntry kind, const uint64_t *rest, size_t n_rest)
{
  if (pvi_ring_has_room (&self->ring, 1 + n_rest))
    pvi_ring_push (&self->ring, kind, pvi_now_ticks (), rest, n_rest);
  else
    count_drop (self);
}

/* A zone that is not recorded still takes its level, so that its end closes no other zone. */
static inline void
skip_zone (PviThread *self)
{
  if (self->n_dropping > 0 || self->depth == PV_WIRE_MAX_DEPTH)
    self->n_dropping++;
  else
    self->recorded[self->depth++] = false;
}

void
profviewer_zone_begin (ProfviewerSite *site)
{
  PviThread *self = get_recording_thread ();
  uint64_t id;

  if (UNLIKELY (self == NULL))
    {
      if (pvi_current_thread != NULL)
        skip_zone (pvi_current_thread);
      return;
    }

  id = get_site_id (site);
  if (UNLIKELY (self->switches == NULL))
    note_core (self);

  if (UNLIKELY (self->n_dropping > 0 || self->depth == PV_WIRE_MAX_DEPTH || id == 0
                || !pvi_ring_has_room (&self->ring, 2)))
    {
      self->n_dropping++;
      count_drop (self);
      return;
    }

  self->recorded[self->depth++] = true;
  pvi_ring_push (&self->ring, PVI_ENTRY_BEGIN, pvi_now_ticks (), &id, 1);
}

void
profviewer_zone_end (void)
{
  PviThread *self = pvi_current_thread;

  if (UNLIKELY (self == NULL))
    return;

  if (UNLIKELY (self->n_dropping > 0))
    {
      self->n_dropping--;
    }
  else if (self->depth > 0 && self->recorded[--self->depth])
    {
      if (UNLIKELY (self->switches == NULL))
        note_core (self);
      pvi_ring_push (&self->ring, PVI_ENTRY_END, pvi_now_ticks (), NULL, 0);
    }
}

void
profviewer_frame (void)
{
  PviThread *self = get_recording_thread ();

  if (self != NULL)
    push_or_drop (self, PVI_ENTRY_FRAME, NULL, 0);
}

void
profviewer_counter (ProfviewerSite *site, double value)
{
  PviThread *self = get_recording_thread ();
  uint64_t words[2];

  if (self == NULL)
    return;

  words[0] = get_site_id (site);
  memcpy (&words[1], &value, sizeof value);
  if (words[0] != 0)
    push_or_drop (self, PVI_ENTRY_COUNTER, words, 2);
  else
    count_drop (self);
}

void
profviewer_message (const char *text)
{
  PviThread *self = get_recording_thread ();
  uint64_t words[1 + PV_WIRE_MAX_STRING_SIZE / sizeof (uint64_t)];
  size_t size, n_words;

  if (self == NULL || text == NULL)
    return;

  size = pvi_text_measure (text, PV_WIRE_MAX_STRING_SIZE);
  n_words = 1 + (size + 7) / 8;
  words[n_words - 1] = 0;
  words[0] = size;
  memcpy (&words[1], text, size);
  push_or_drop (self, PVI_ENTRY_MESSAGE, words, n_words);
}
