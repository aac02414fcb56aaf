#include "instrument/pvi-thread.h"

#include "instrument/profviewer.h"
#include "instrument/pvi-clock.h"
#include "instrument/pvi-text.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <unistd.h>

/* A zone takes 24 bytes, so the default holds a burst of 340,000. */
#define DEFAULT_RING_BYTES ((size_t) 8 << 20)
#define MIN_RING_BYTES ((size_t) 64 << 10)
#define MAX_RING_BYTES ((size_t) 1 << 30)

__thread PviThread *pvi_current_thread;
__thread uint32_t profviewer_skipped_;
atomic_bool pvi_recording;

/* Kept apart from PviThread, so that a thread can be named before recording starts. */
static __thread char own_name[PVI_NAME_SIZE];

static pthread_key_t exit_key;
static bool have_exit_key;
static _Atomic size_t new_ring_bytes;
static atomic_bool new_use_switches;
static _Atomic (PviThread *) newest;

/* The zones count as skipped afterwards, since a later destructor may still end them. */
static void
abandon_open_zones (PviThread *self)
{
  if (self->dropping)
    profviewer_skipped_ += 1 + self->skipped[self->depth];

  while (self->depth > 0)
    {
      profviewer_skipped_ += 1 + self->skipped[--self->depth];
      pvi_ring_push (&self->ring, PVI_ENTRY_ABANDON, pvi_now_ticks (), NULL, 0);
    }
}

static void
detach (void *data)
{
  PviThread *self = data;

  abandon_open_zones (self);
  pvi_current_thread = NULL;
  atomic_store (&self->exit_ticks, pvi_now_ticks ());
}

int
pvi_threads_configure (size_t ring_bytes, bool use_switches)
{
  size_t wanted = ring_bytes != 0 ? MIN (ring_bytes, MAX_RING_BYTES) : DEFAULT_RING_BYTES;
  size_t size = MIN_RING_BYTES;
  int error = have_exit_key ? 0 : pthread_key_create (&exit_key, detach);

  while (size < wanted)
    size *= 2;

  have_exit_key = error == 0;
  new_ring_bytes = size;
  new_use_switches = use_switches;
  return -error;
}

static PviThread *
thread_new (size_t ring_bytes)
{
  PviThread *self = aligned_alloc (_Alignof(PviThread), sizeof (PviThread));
  void *words;

  if (self == NULL)
    return NULL;

  words = mmap (NULL, ring_bytes, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (words == MAP_FAILED)
    {
      free (self);
      return NULL;
    }

  memset (self, 0, sizeof *self);
  self->ring.words = words;
  self->ring.mask = ring_bytes / sizeof (uint64_t) - 1;
  self->core = -1;
  self->system_id = (uint64_t) gettid ();
  self->refusal.refusal = PV_WIRE_REFUSAL_DISABLED;
  pthread_mutex_init (&self->name_lock, NULL);

  if (own_name[0] != '\0')
    memcpy (self->name, own_name, sizeof self->name);
  else
    prctl (PR_GET_NAME, self->name);
  return self;
}

static void
publish (PviThread *self)
{
  int core;

  if (new_use_switches)
    self->switches = pvi_switches_new (&self->refusal);
  self->start_ns = pvi_now_ns ();
  core = sched_getcpu ();
  self->start_core = (uint32_t) MAX (core, 0);

  self->older = atomic_load (&newest);
  while (!atomic_compare_exchange_weak (&newest, &self->older, self))
    continue;
}

PviThread *
pvi_thread_attach (void)
{
  int saved_errno = errno;
  PviThread *self = thread_new (new_ring_bytes);

  if (self != NULL && pthread_setspecific (exit_key, self) != 0)
    {
      pvi_thread_free (self);
      self = NULL;
    }
  if (self != NULL)
    publish (self);

  pvi_current_thread = self;
  errno = saved_errno;
  return self;
}

PviThread *
pvi_threads_take_new (void)
{
  return atomic_exchange (&newest, NULL);
}

void
pvi_thread_free (PviThread *self)
{
  pvi_switches_free (self->switches);
  munmap (self->ring.words, (self->ring.mask + 1) * sizeof (uint64_t));
  pthread_mutex_destroy (&self->name_lock);
  free (self);
}

void
profviewer_set_thread_name (const char *name)
{
  PviThread *self = pvi_current_thread;

  pvi_text_copy (own_name, sizeof own_name, name);

  if (self != NULL)
    {
      pthread_mutex_lock (&self->name_lock);
      memcpy (self->name, own_name, sizeof self->name);
      self->renamed = true;
      pthread_mutex_unlock (&self->name_lock);
    }
  else if (pvi_recording)
    {
      pvi_thread_attach ();
    }
}
