#include "instrument/pvi-history.h"

#include <stdlib.h>

#define N_MARKS 16384

typedef struct Batch Batch;

struct Batch
{
  Batch *newer;
  int64_t last_ns; /* nothing in it is later */
  size_t size;
  size_t digest_size;
  uint8_t bytes[]; /* the records, then the digest of their events */
};

struct PviHistory
{
  PviContext *context; /* of the forgotten batches */
  Batch *oldest, *newest;
  size_t n_bytes, max_bytes;
  int64_t start_ns;
  bool failed;
  uint64_t first_mark, n_marks;
  int64_t marks_ns[N_MARKS];
};

PviHistory *
pvi_history_new (size_t max_bytes)
{
  PviHistory *self = calloc (1, sizeof *self);

  if (self == NULL)
    return NULL;

  self->max_bytes = max_bytes;
  self->context = pvi_context_new ();
  if (self->context != NULL)
    return self;

  free (self);
  return NULL;
}

void
pvi_history_free (PviHistory *self)
{
  if (self == NULL)
    return;

  for (Batch *batch = self->oldest, *newer; batch != NULL; batch = newer)
    {
      newer = batch->newer;
      free (batch);
    }
  pvi_context_free (self->context);
  free (self);
}

/* Marks from several threads can arrive out of order. */
static void
add_mark (PviHistory *self, int64_t time_ns)
{
  uint64_t i = self->n_marks++;

  if (self->n_marks - self->first_mark > N_MARKS)
    self->first_mark++;
  for (; i > self->first_mark && self->marks_ns[(i - 1) % N_MARKS] > time_ns; i--)
    self->marks_ns[i % N_MARKS] = self->marks_ns[(i - 1) % N_MARKS];
  self->marks_ns[i % N_MARKS] = time_ns;
}

/* Notes the record's marks, and gives its latest time. */
static int64_t
index_record (PviHistory *self, const PviRecord *record)
{
  PvWireReader payload = record->payload;
  PviEvent event = { 0 };

  if (record->kind == PV_WIRE_RECORD_RUNS)
    {
      for (PviScannedRun run; pvi_scan_run (&payload, &run);)
        event.time_ns = MAX (event.time_ns, run.end_ns);
    }
  else if (record->kind == PV_WIRE_RECORD_EVENTS || record->kind == PV_WIRE_RECORD_THREAD_END)
    {
      pv_wire_read_varint (&payload);
      event.time_ns = pvi_scan_time (&payload);
      while (record->kind == PV_WIRE_RECORD_EVENTS && pvi_scan_event (&payload, &event))
        if (event.tag == PV_WIRE_TAG_OTHER && event.what == PV_WIRE_EVENT_FRAME)
          add_mark (self, event.time_ns);
    }
  return event.time_ns;
}

static size_t
measure (const Batch *batch)
{
  return sizeof *batch + batch->size + batch->digest_size;
}

static void
fold (const Batch *batch, PviContext *context)
{
  pvi_context_fold_digested (context, pv_wire_reader (batch->bytes, batch->size),
                             pv_wire_reader (batch->bytes + batch->size, batch->digest_size));
}

static void
forget_until (PviHistory *self, int64_t last_ns)
{
  self->start_ns = MAX (self->start_ns, last_ns + 1);
  while (self->first_mark < self->n_marks
         && pvi_history_get_mark_ns (self, self->first_mark) < self->start_ns)
    self->first_mark++;
}

void
pvi_history_trim (PviHistory *self, int64_t keep_ns)
{
  while (self->oldest != NULL
         && (self->oldest->last_ns < keep_ns || self->n_bytes > self->max_bytes))
    {
      Batch *batch = self->oldest;

      fold (batch, self->context);
      forget_until (self, batch->last_ns);
      self->oldest = batch->newer;
      self->n_bytes -= measure (batch);
      free (batch);
    }
}

bool
pvi_history_is_losing (const PviHistory *self, int64_t time_ns)
{
  size_t n_bytes = self->n_bytes;

  for (const Batch *batch = self->oldest; n_bytes > self->max_bytes; batch = batch->newer)
    {
      if (batch->last_ns >= time_ns)
        return true;
      n_bytes -= measure (batch);
    }
  return false;
}

static void
keep (PviHistory *self, const PviBuffer *records, const PviBuffer *digest, int64_t last_ns)
{
  Batch *batch = malloc (sizeof *batch + records->size + digest->size);

  if (batch == NULL)
    {
      pvi_history_trim (self, INT64_MAX);
      pvi_context_fold (self->context, records->bytes, records->size);
      forget_until (self, last_ns);
      return;
    }

  *batch = (Batch){ .last_ns = last_ns, .size = records->size, .digest_size = digest->size };
  memcpy (mempcpy (batch->bytes, records->bytes, records->size), digest->bytes, digest->size);
  *(self->oldest != NULL ? &self->newest->newer : &self->oldest) = batch;
  self->newest = batch;
  self->n_bytes += measure (batch);
}

static int64_t
index_records (PviHistory *self, const PviBuffer *records, bool with_events)
{
  PvWireReader stream = pv_wire_reader (records->bytes, records->size);
  int64_t last_ns = 0;

  for (PviRecord record; pvi_scan_record (&stream, &record);)
    if (with_events || record.kind != PV_WIRE_RECORD_EVENTS)
      {
        int64_t time_ns = index_record (self, &record);

        last_ns = MAX (last_ns, time_ns);
      }
  return last_ns;
}

void
pvi_history_add (PviHistory *self, const PviBuffer *batch, const PviBuffer *digest)
{
  int64_t events_ns, others_ns;

  self->failed |= batch->failed || digest->failed;
  if (self->failed || batch->size == 0)
    return;

  if (batch->size >= PV_WIRE_STREAM_HEADER_SIZE
      && memcmp (batch->bytes, PV_WIRE_MAGIC, PV_WIRE_MAGIC_SIZE) == 0)
    {
      pvi_context_fold (self->context, batch->bytes + PV_WIRE_STREAM_HEADER_SIZE,
                        batch->size - PV_WIRE_STREAM_HEADER_SIZE);
      return;
    }

  events_ns = index_records (self, digest, true);
  others_ns = index_records (self, batch, false);
  keep (self, batch, digest, MAX (events_ns, others_ns));
}

int64_t
pvi_history_get_start_ns (const PviHistory *self)
{
  return self->start_ns;
}

uint64_t
pvi_history_get_first_mark (const PviHistory *self)
{
  return self->first_mark;
}

uint64_t
pvi_history_count_marks (const PviHistory *self)
{
  return self->n_marks;
}

int64_t
pvi_history_get_mark_ns (const PviHistory *self, uint64_t mark)
{
  return self->marks_ns[mark % N_MARKS];
}

void
pvi_history_replay (const PviHistory *self, PviCut *cut, PviBuffer *out)
{
  const Batch *batch = self->oldest;

  cut->context = self->failed ? NULL : pvi_context_dup (self->context);
  if (cut->context == NULL)
    {
      out->failed = true;
      return;
    }

  for (; batch != NULL && batch->last_ns < cut->from_ns; batch = batch->newer)
    fold (batch, cut->context);
  pvi_context_write_definitions (cut->context, out);
  for (; batch != NULL; batch = batch->newer)
    pvi_cut_pass (cut, batch->bytes, batch->size, out);
}
