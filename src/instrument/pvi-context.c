#include "instrument/pvi-context.h"

#include "instrument/pvi-records.h"

#include <stdlib.h>

typedef struct
{
  int64_t start_ns;
  uint64_t site;
} Zone;

typedef struct
{
  uint8_t *bytes;
  size_t size;
} Saved;

typedef struct
{
  uint64_t id;
  Saved definition, scheduling;
  Zone *open; /* room for PV_WIRE_MAX_DEPTH, from the first event */
  uint32_t depth;
} Thread;

struct PviContext
{
  PviBuffer definitions; /* the records that hold for ever */
  PviBuffer switches;    /* the latest of each group */
  Saved overhead;
  Thread *threads; /* by id */
  size_t n_threads, capacity;
  bool failed;
};

PviContext *
pvi_context_new (void)
{
  PviContext *self = calloc (1, sizeof *self);

  if (self != NULL && pvi_buffer_init (&self->definitions) && pvi_buffer_init (&self->switches))
    return self;

  pvi_context_free (self);
  return NULL;
}

static void
destroy_thread (Thread *thread)
{
  free (thread->definition.bytes);
  free (thread->scheduling.bytes);
  free (thread->open);
}

void
pvi_context_free (PviContext *self)
{
  if (self == NULL)
    return;

  for (size_t i = 0; i < self->n_threads; i++)
    destroy_thread (&self->threads[i]);
  free (self->threads);
  free (self->overhead.bytes);
  pvi_buffer_destroy (&self->definitions);
  pvi_buffer_destroy (&self->switches);
  free (self);
}

static int
compare_thread (const void *id, const void *thread)
{
  uint64_t a = *(const uint64_t *) id, b = ((const Thread *) thread)->id;

  return (a > b) - (a < b);
}

static Thread *
find_thread (const PviContext *self, uint64_t id)
{
  if (self->n_threads == 0)
    return NULL;
  return bsearch (&id, self->threads, self->n_threads, sizeof (Thread), compare_thread);
}

static Thread *
ensure_thread (PviContext *self, uint64_t id)
{
  Thread *thread = find_thread (self, id);
  size_t i = self->n_threads;

  if (thread != NULL)
    return thread;

  if (self->n_threads == self->capacity)
    {
      Thread *threads = reallocarray (self->threads, 2 * self->capacity + 8, sizeof *threads);

      self->failed |= threads == NULL;
      if (threads == NULL)
        return NULL;
      self->threads = threads;
      self->capacity = 2 * self->capacity + 8;
    }

  for (; i > 0 && self->threads[i - 1].id > id; i--)
    self->threads[i] = self->threads[i - 1];
  self->n_threads++;
  self->threads[i] = (Thread){ .id = id };
  return &self->threads[i];
}

static void
remove_thread (PviContext *self, Thread *thread)
{
  destroy_thread (thread);
  self->n_threads--;
  memmove (thread, thread + 1,
           (size_t) (self->threads + self->n_threads - thread) * sizeof *thread);
}

static void
save (PviContext *self, Saved *saved, const PviRecord *record)
{
  uint8_t *bytes = realloc (saved->bytes, record->size);

  if (bytes != NULL)
    *saved = (Saved){ memcpy (bytes, record->bytes, record->size), record->size };
  else
    self->failed = true;
}

static PvWireReader
read_group (PvWireReader payload)
{
  pv_wire_read_varint (&payload);
  pv_wire_read_varint (&payload);
  return pv_wire_read_sized (&payload);
}

static void
fold_switch (PviBuffer *switches, const PviRecord *record)
{
  PvWireReader rest = pv_wire_reader (switches->bytes, switches->size);
  PvWireReader group = read_group (record->payload);
  size_t length = pv_wire_reader_get_left (&group);

  for (PviRecord old; pvi_scan_record (&rest, &old);)
    {
      PvWireReader other = read_group (old.payload);

      if (pv_wire_reader_get_left (&other) == length
          && memcmp (other.next, group.next, length) == 0)
        {
          memmove (switches->bytes + (old.bytes - switches->bytes), rest.next,
                   pv_wire_reader_get_left (&rest));
          switches->size -= old.size;
          break;
        }
    }
  pvi_scan_copy (switches, record->bytes, record->size);
}

static Zone *
ensure_stack (PviContext *self, Thread *thread)
{
  if (thread->open == NULL)
    thread->open = malloc (PV_WIRE_MAX_DEPTH * sizeof (Zone));
  self->failed |= thread->open == NULL;
  return thread->open;
}

void
pvi_context_fold_events (PviContext *self, uint64_t id, PvWireReader *events, int64_t *base_ns,
                         int64_t until_ns)
{
  Thread *thread = find_thread (self, id);
  Zone *open = thread != NULL ? ensure_stack (self, thread) : NULL;
  PvWireReader reader = *events;
  PviEvent event = { .time_ns = *base_ns };
  uint32_t depth;

  if (open == NULL)
    return;

  depth = thread->depth;
  while (pvi_scan_event (&reader, &event) && event.time_ns < until_ns)
    {
      if (event.tag == PV_WIRE_TAG_BEGIN && depth < PV_WIRE_MAX_DEPTH)
        open[depth++] = (Zone){ event.time_ns, event.what };
      else if (event.tag == PV_WIRE_TAG_END && depth > 0)
        depth--;
      events->next = reader.next;
      *base_ns = event.time_ns;
    }
  thread->depth = depth;
}

static void
fold_record (PviContext *self, const PviRecord *record)
{
  PvWireReader payload = record->payload;
  uint64_t id = pv_wire_read_varint (&payload);
  Thread *thread;

  if (record->kind == PV_WIRE_RECORD_EVENTS)
    {
      int64_t base_ns = pvi_scan_time (&payload);

      pvi_context_fold_events (self, id, &payload, &base_ns, INT64_MAX);
    }
  else if (record->kind == PV_WIRE_RECORD_HELLO || record->kind == PV_WIRE_RECORD_SITE
           || (record->kind == PV_WIRE_RECORD_SCHEDULING && id == 0))
    {
      pvi_scan_copy (&self->definitions, record->bytes, record->size);
    }
  else if (record->kind == PV_WIRE_RECORD_THREAD || record->kind == PV_WIRE_RECORD_SCHEDULING)
    {
      thread = ensure_thread (self, id);
      if (thread != NULL)
        save (self,
              record->kind == PV_WIRE_RECORD_THREAD ? &thread->definition : &thread->scheduling,
              record);
    }
  else if (record->kind == PV_WIRE_RECORD_THREAD_END)
    {
      thread = find_thread (self, id);
      if (thread != NULL)
        remove_thread (self, thread);
    }
  else if (record->kind == PV_WIRE_RECORD_SWITCH)
    {
      fold_switch (&self->switches, record);
    }
  else if (record->kind == PV_WIRE_RECORD_OVERHEAD)
    {
      save (self, &self->overhead, record);
    }
}

void
pvi_context_fold (PviContext *self, const uint8_t *records, size_t size)
{
  PvWireReader stream;

  if (size == 0)
    return;

  stream = pv_wire_reader (records, size);
  for (PviRecord record; pvi_scan_record (&stream, &record);)
    fold_record (self, &record);
}

/* The digest can come last, because a thread that has ended takes no events. */
void
pvi_context_fold_digested (PviContext *self, PvWireReader records, PvWireReader digest)
{
  for (PviRecord record; pvi_scan_record (&records, &record);)
    if (record.kind != PV_WIRE_RECORD_EVENTS)
      fold_record (self, &record);
  pvi_context_fold (self, digest.next, pv_wire_reader_get_left (&digest));
}

static bool
has_failed (const PviContext *self)
{
  return self->failed || self->definitions.failed || self->switches.failed;
}

static void
copy_thread (PviContext *self, const Thread *from)
{
  Thread *thread;

  pvi_context_fold (self, from->definition.bytes, from->definition.size);
  pvi_context_fold (self, from->scheduling.bytes, from->scheduling.size);
  thread = find_thread (self, from->id);
  if (thread != NULL && from->depth > 0 && ensure_stack (self, thread) != NULL)
    {
      memcpy (thread->open, from->open, from->depth * sizeof (Zone));
      thread->depth = from->depth;
    }
}

PviContext *
pvi_context_dup (const PviContext *self)
{
  PviContext *copy = pvi_context_new ();

  if (copy == NULL)
    return NULL;

  copy->failed = has_failed (self);
  pvi_scan_copy (&copy->definitions, self->definitions.bytes, self->definitions.size);
  pvi_scan_copy (&copy->switches, self->switches.bytes, self->switches.size);
  pvi_context_fold (copy, self->overhead.bytes, self->overhead.size);
  for (size_t i = 0; i < self->n_threads; i++)
    copy_thread (copy, &self->threads[i]);
  return copy;
}

void
pvi_context_write_definitions (const PviContext *self, PviBuffer *out)
{
  uint8_t *at = mempcpy (pvi_buffer_reserve (out), PV_WIRE_MAGIC, PV_WIRE_MAGIC_SIZE);

  pvi_buffer_commit (out, pv_wire_put_u32 (at, PV_WIRE_VERSION));
  pvi_scan_copy (out, self->definitions.bytes, self->definitions.size);
  for (size_t i = 0; i < self->n_threads; i++)
    {
      pvi_scan_copy (out, self->threads[i].definition.bytes, self->threads[i].definition.size);
      pvi_scan_copy (out, self->threads[i].scheduling.bytes, self->threads[i].scheduling.size);
    }
  pvi_scan_copy (out, self->switches.bytes, self->switches.size);
  pvi_scan_copy (out, self->overhead.bytes, self->overhead.size);
  out->failed |= has_failed (self);
}

static void
flush_thread (Thread *thread, PviBuffer *out)
{
  for (uint32_t i = 0; i < thread->depth; i++)
    PVI_WRITE_RECORD (out, PV_WIRE_RECORD_EVENTS, thread->id, thread->open[i].start_ns,
                      PV_WIRE_TAG_BEGIN, thread->open[i].site);
  thread->depth = 0;
}

void
pvi_context_flush_thread (PviContext *self, uint64_t id, PviBuffer *out)
{
  Thread *thread = find_thread (self, id);

  if (thread != NULL)
    flush_thread (thread, out);
  out->failed |= has_failed (self);
}

void
pvi_context_flush (PviContext *self, PviBuffer *out)
{
  for (size_t i = 0; i < self->n_threads; i++)
    flush_thread (&self->threads[i], out);
  out->failed |= has_failed (self);
}
