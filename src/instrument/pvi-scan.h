/* Reads and copies the records of a stream that this library wrote. */

#pragma once

#include "instrument/pvi-buffer.h"
#include "wire/pv-wire.h"

#include <sys/param.h>

typedef struct
{
  PvWireRecord kind;
  PvWireReader payload;
  const uint8_t *bytes; /* with the header */
  size_t size;
} PviRecord;

typedef struct
{
  PvWireTag tag;
  uint64_t what; /* the site of a BEGIN, or the kind of an OTHER */
  int64_t time_ns;
} PviEvent;

static inline bool
pvi_scan_record (PvWireReader *stream, PviRecord *record)
{
  size_t left = pv_wire_reader_get_left (stream);

  if (left < PV_WIRE_RECORD_HEADER_SIZE)
    return false;

  record->bytes = stream->next;
  record->size =
      MIN (left, PV_WIRE_RECORD_HEADER_SIZE + (size_t) pv_wire_get_u32 (stream->next + 1));
  record->kind = *stream->next;
  record->payload = pv_wire_reader (stream->next + PV_WIRE_RECORD_HEADER_SIZE,
                                    record->size - PV_WIRE_RECORD_HEADER_SIZE);
  stream->next += record->size;
  return true;
}

static inline int64_t
pvi_scan_time (PvWireReader *reader)
{
  return (int64_t) pv_wire_read_varint (reader);
}

/* EVENT holds the previous event's time, or the record's base. */
static inline bool
pvi_scan_event (PvWireReader *events, PviEvent *event)
{
  uint64_t head;

  if (events->next == events->end)
    return false;

  head = pv_wire_read_varint (events);
  event->time_ns += (int64_t) (head >> PV_WIRE_TAG_BITS);
  event->tag = head & PV_WIRE_TAG_MASK;
  if (event->tag != PV_WIRE_TAG_END)
    event->what = pv_wire_read_varint (events);
  if (event->tag == PV_WIRE_TAG_OTHER)
    pv_wire_read_sized (events);
  return true;
}

typedef struct
{
  uint64_t thread, core;
  int64_t start_ns, end_ns;
  uint64_t flags;
} PviScannedRun;

static inline bool
pvi_scan_run (PvWireReader *runs, PviScannedRun *run)
{
  run->thread = pv_wire_read_varint (runs);
  run->core = pv_wire_read_varint (runs);
  run->start_ns = pvi_scan_time (runs);
  run->end_ns = run->start_ns + pvi_scan_time (runs);
  run->flags = pv_wire_read_varint (runs);
  return !runs->failed;
}

static inline void
pvi_scan_copy (PviBuffer *out, const uint8_t *bytes, size_t size)
{
  for (size_t i = 0; i < size; i += PVI_BUFFER_ROOM)
    pvi_buffer_commit (
        out, mempcpy (pvi_buffer_reserve (out), bytes + i, MIN (size - i, PVI_BUFFER_ROOM)));
}
