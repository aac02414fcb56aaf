/* The calls that run on the program's threads. After a thread's first event they take no lock,
 * allocate nothing and make no system call. */

#include "instrument/pvi-clock.h"
#include "instrument/pvi-names.h"
#include "instrument/pvi-sites.h"
#include "instrument/pvi-text.h"
#include "instrument/pvi-thread.h"

#include <sched.h>

#if defined(__x86_64__) && __has_include(<sys/rseq.h>) && __has_builtin(__builtin_thread_pointer)
#include <sys/rseq.h>
#define HAVE_RSEQ
#endif

#define UNLIKELY(condition) __builtin_expect (!!(condition), 0)

/* An event other than the edge of a zone, as it goes into the ring. */
typedef struct
{
  uint64_t words[3 + PV_WIRE_MAX_STRING_SIZE / sizeof (uint64_t)]; /* a head, then the payload */
} Event;

static inline bool
is_recording (void)
{
  return __atomic_load_n (&profviewer_recording_, __ATOMIC_ACQUIRE);
}

static inline bool
is_off (uint32_t group)
{
  return __atomic_load_n (&profviewer_off_[group], __ATOMIC_RELAXED);
}

static inline PviThread *
get_thread (void)
{
  return UNLIKELY (pvi_current_thread == NULL) ? pvi_thread_attach () : pvi_current_thread;
}

static inline PviThread *
get_recording_thread (void)
{
  return is_recording () && !is_off (0) ? get_thread () : NULL;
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

/* Where the kernel reports no switches, the core is noted at the edges of zones. */
static inline bool
is_core_known (const PviThread *self)
{
#ifdef HAVE_RSEQ
  /* The kernel keeps the core's number here, and reading it costs no call. */
  const volatile struct rseq *area =
      (void *) ((char *) __builtin_thread_pointer () + __rseq_offset);

  return self->switches != NULL || (self->core >= 0 && (int) area->cpu_id == self->core);
#else
  return self->switches != NULL;
#endif
}

static uint8_t *
get_payload (Event *event)
{
  return (uint8_t *) &event->words[1];
}

static void
push_event (PviThread *self, PvWireEvent kind, Event *event, uint8_t *end)
{
  uint64_t size = (uint64_t) (end - get_payload (event));
  size_t n_words = 1 + (size + 7) / 8;

  memset (end, 0, 7);
  event->words[0] = size << 32 | kind;
  if (pvi_ring_has_room (&self->ring, 1 + n_words))
    pvi_ring_push (&self->ring, PVI_ENTRY_OTHER, pvi_now_ticks (), event->words, n_words);
  else
    count_drop (self);
}

static __attribute__ ((noinline)) void
push_pair (PviThread *self, PvWireEvent kind, uint64_t first, uint64_t second)
{
  Event event;

  push_event (self, kind, &event,
              pv_wire_put_varint (pv_wire_put_varint (get_payload (&event), first), second));
}

static void
push_text (PviThread *self, PvWireEvent kind, const char *text)
{
  Event event;

  if (self != NULL && text != NULL)
    push_event (self, kind, &event,
                pv_wire_put_string (get_payload (&event), text,
                                    pvi_text_measure (text, PV_WIRE_MAX_STRING_SIZE)));
}

static inline void
push_begin (PviThread *self, uint64_t id)
{
  self->skipped[self->depth++] = profviewer_skipped_;
  profviewer_skipped_ = 0;
  pvi_ring_push (&self->ring, PVI_ENTRY_BEGIN, pvi_now_ticks (), &id, 1);
}

static void
begin_zone (PviThread *self, uint32_t id)
{
  if (self->switches == NULL)
    note_core (self);

  if (self->dropping)
    {
      profviewer_skip_ ();
      count_drop (self);
    }
  else if (self->depth == PV_WIRE_MAX_DEPTH)
    {
      profviewer_skip_ ();
      push_pair (self, PV_WIRE_EVENT_MISTAKE, PV_WIRE_MISTAKE_TOO_DEEP, id);
    }
  else if (id == 0 || !pvi_ring_has_room (&self->ring, 2))
    {
      self->dropping = true;
      self->skipped[self->depth] = profviewer_skipped_;
      profviewer_skipped_ = 0;
      count_drop (self);
    }
  else
    {
      push_begin (self, id);
    }
}

static __attribute__ ((noinline)) void
begin_slowly (ProfviewerSite *site)
{
  PviThread *self = get_recording_thread ();
  uint32_t id = self != NULL ? pvi_sites_get_id (site) : 0;

  /* Only now is the site's group known. */
  if (self != NULL && profviewer_is_on_ (site))
    begin_zone (self, id);
  else
    profviewer_skip_ ();
}

void
profviewer_zone_begin (ProfviewerSite *site)
{
  PviThread *self = pvi_current_thread;
  uint32_t id = __atomic_load_n (&site->id, __ATOMIC_ACQUIRE);

  if (UNLIKELY (!is_recording () || is_off (0) || is_off (id >> PV_GROUP_SHIFT_)))
    profviewer_skip_ ();
  else if (UNLIKELY (self == NULL || id == 0 || self->dropping || self->depth == PV_WIRE_MAX_DEPTH
                     || !is_core_known (self) || !pvi_ring_has_room (&self->ring, 2)))
    begin_slowly (site);
  else
    push_begin (self, id & PVI_SITE_MASK);
}

void
profviewer_zone_begin_dynamic (ProfviewerSite *site, const char *name)
{
  PviThread *self = get_recording_thread ();

  if (self != NULL && !is_off (pvi_names_get_key (site) >> PV_GROUP_SHIFT_))
    begin_zone (self, pvi_names_intern (site, name));
  else
    profviewer_skip_ ();
}

static inline void
push_end (PviThread *self)
{
  profviewer_skipped_ = self->skipped[--self->depth];
  pvi_ring_push (&self->ring, PVI_ENTRY_END, pvi_now_ticks (), NULL, 0);
}

static __attribute__ ((noinline)) void
end_slowly (PviThread *self)
{
  if (self != NULL && self->dropping)
    {
      self->dropping = false;
      profviewer_skipped_ = self->skipped[self->depth];
    }
  else if (self != NULL && self->depth > 0)
    {
      note_core (self);
      push_end (self);
    }
  else if (is_recording () && get_thread () != NULL)
    {
      push_pair (pvi_current_thread, PV_WIRE_EVENT_MISTAKE, PV_WIRE_MISTAKE_STRAY_END, 0);
    }
}

void
profviewer_zone_end (void)
{
  PviThread *self = pvi_current_thread;

  if (UNLIKELY (profviewer_skipped_ > 0))
    profviewer_skipped_--;
  else if (UNLIKELY (self == NULL || self->dropping || self->depth == 0 || !is_core_known (self)))
    end_slowly (self);
  else
    push_end (self);
}

/* The thread, if its innermost zone is being recorded. */
static PviThread *
get_thread_in_zone (void)
{
  PviThread *self = get_recording_thread ();

  return self != NULL && profviewer_skipped_ == 0 && !self->dropping && self->depth > 0 ? self
                                                                                        : NULL;
}

void
profviewer_zone_value (double value)
{
  PviThread *self = get_thread_in_zone ();
  Event event;

  if (self != NULL)
    push_event (self, PV_WIRE_EVENT_VALUE, &event, pv_wire_put_f64 (get_payload (&event), value));
}

void
profviewer_zone_text (const char *text)
{
  push_text (get_thread_in_zone (), PV_WIRE_EVENT_TEXT, text);
}

void
profviewer_event (ProfviewerSite *site, uint64_t count)
{
  PviThread *self = get_recording_thread ();
  uint32_t id = self != NULL ? pvi_sites_get_id (site) : 0;

  if (self == NULL || count == 0 || !profviewer_is_on_ (site))
    return;

  if (id == 0 || self->dropping)
    count_drop (self);
  else
    push_pair (self, PV_WIRE_EVENT_COUNTED, id, count);
}

void
profviewer_frame (void)
{
  PviThread *self = get_recording_thread ();
  Event event;

  if (self != NULL)
    push_event (self, PV_WIRE_EVENT_FRAME, &event, get_payload (&event));
}

void
profviewer_counter (ProfviewerSite *site, double value)
{
  PviThread *self = get_recording_thread ();
  uint32_t id = self != NULL ? pvi_sites_get_id (site) : 0;
  Event event;

  if (self == NULL || !profviewer_is_on_ (site))
    return;

  if (id == 0)
    count_drop (self);
  else
    push_event (self, PV_WIRE_EVENT_COUNTER, &event,
                pv_wire_put_f64 (pv_wire_put_varint (get_payload (&event), id), value));
}

void
profviewer_message (const char *text)
{
  push_text (get_recording_thread (), PV_WIRE_EVENT_MESSAGE, text);
}
