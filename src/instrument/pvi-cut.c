#include "instrument/pvi-cut.h"

#include "instrument/pvi-records.h"

static const uint8_t *
find_end (PvWireReader events, int64_t base_ns, int64_t to_ns)
{
  const uint8_t *end = events.next;

  if (to_ns == INT64_MAX)
    return events.end;

  for (PviEvent event = { .time_ns = base_ns };
       pvi_scan_event (&events, &event) && event.time_ns <= to_ns;)
    end = events.next;
  return end;
}

static void
pass_events (PviCut *self, PvWireReader events, PviBuffer *out)
{
  uint64_t thread = pv_wire_read_varint (&events);
  int64_t base_ns = pvi_scan_time (&events);
  uint8_t header[PV_WIRE_RECORD_HEADER_SIZE + 2 * PV_WIRE_MAX_VARINT_SIZE];
  size_t size, header_size;

  if (base_ns < self->from_ns)
    pvi_context_fold_events (self->context, thread, &events, &base_ns, self->from_ns);

  size = (size_t) (find_end (events, base_ns, self->to_ns) - events.next);
  if (size == 0)
    return;

  pvi_context_flush_thread (self->context, thread, out);
  header_size = (size_t) (pv_wire_put_varint (
                              pv_wire_put_varint (header + PV_WIRE_RECORD_HEADER_SIZE, thread),
                              (uint64_t) base_ns)
                          - header);
  header[0] = PV_WIRE_RECORD_EVENTS;
  pv_wire_put_u32 (header + 1, (uint32_t) (header_size - PV_WIRE_RECORD_HEADER_SIZE + size));
  pvi_scan_copy (out, header, header_size);
  pvi_scan_copy (out, events.next, size);
}

static void
pass_runs (const PviCut *self, PvWireReader runs, PviBuffer *out)
{
  for (PviScannedRun run; pvi_scan_run (&runs, &run);)
    {
      int64_t start_ns = MAX (run.start_ns, self->from_ns);
      int64_t end_ns = MIN (run.end_ns, self->to_ns);

      if (run.end_ns > self->to_ns)
        run.flags &= ~(uint64_t) PV_WIRE_RUN_END_MASK;
      if (start_ns <= end_ns)
        PVI_WRITE_RECORD (out, PV_WIRE_RECORD_RUNS, run.thread, run.core, start_ns,
                          end_ns - start_ns, run.flags);
    }
}

static void
pass_thread_end (PviCut *self, const PviRecord *record, PviBuffer *out)
{
  PvWireReader payload = record->payload;
  uint64_t thread = pv_wire_read_varint (&payload);
  int64_t time_ns = pvi_scan_time (&payload);

  pvi_context_flush_thread (self->context, thread, out);
  pvi_context_fold (self->context, record->bytes, record->size);
  if (time_ns <= self->to_ns)
    PVI_WRITE_RECORD (out, PV_WIRE_RECORD_THREAD_END, thread, MAX (time_ns, self->from_ns));
}

static void
pass_record (PviCut *self, PviRecord *record, PviBuffer *out)
{
  int64_t time_ns;

  switch (record->kind)
    {
    case PV_WIRE_RECORD_EVENTS:
      pass_events (self, record->payload, out);
      return;
    case PV_WIRE_RECORD_RUNS:
      pass_runs (self, record->payload, out);
      return;
    case PV_WIRE_RECORD_THREAD_END:
      pass_thread_end (self, record, out);
      return;
    case PV_WIRE_RECORD_GOODBYE:
      return;
    case PV_WIRE_RECORD_WATERMARK:
    case PV_WIRE_RECORD_ALIVE:
      time_ns = pvi_scan_time (&record->payload);
      if (time_ns < self->from_ns || time_ns > self->to_ns)
        return;
      break;
    case PV_WIRE_RECORD_THREAD:
      pvi_context_fold (self->context, record->bytes, record->size);
      break;
    default:
      break;
    }
  pvi_scan_copy (out, record->bytes, record->size);
}

void
pvi_cut_pass (PviCut *self, const uint8_t *records, size_t size, PviBuffer *out)
{
  PvWireReader stream = pv_wire_reader (records, size);

  for (PviRecord record; self->context != NULL && pvi_scan_record (&stream, &record);)
    pass_record (self, &record, out);
}

void
pvi_cut_end (PviCut *self, PviBuffer *out)
{
  if (self->context != NULL)
    pvi_context_flush (self->context, out);
  pvi_context_free (self->context);
  self->context = NULL;
}
