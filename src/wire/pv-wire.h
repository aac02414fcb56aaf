/* The byte layout of libprofviewer's stream. docs/protocol.md explains it in full.
 *
 *   stream  = "PVSTREAM" version:u32 record*
 *   record  = kind:u8 length:u32 payload[length]
 *   string  = length:varint bytes[length]        meant as UTF-8, but not checked by the sender
 *
 * u32 and f64 are little-endian. A field with no type is a varint (unsigned LEB128). Times are
 * nanoseconds on CLOCK_MONOTONIC. Readers skip records and events of unknown kinds, and bytes past
 * the fields they know. Thread and site ids start at 1, are defined before use, and may have holes.
 *
 *   HELLO       pid n_cores time_ns program:string library_version:string
 *   SITE        id line color name:string file:string function:string group:string
 *               description:string                 color is 0 (none) or 0x1RRGGBB
 *   THREAD      id system_id name:string           sent again when the name changes
 *   THREAD_END  id time_ns
 *   EVENTS      thread base_ns event*
 *   RUNS        (thread core start_ns duration_ns flags)*
 *   WATERMARK   time_ns                            no later run starts before this time
 *   SCHEDULING  thread method refusal errno        thread 0 is the process; others are exceptions
 *   SWITCH      enabled color group:string         profiling as a whole when the group is empty
 *   OVERHEAD    time_ns zone_cost_ps cpu_ns        the library thread's CPU time since its start
 *   ALIVE       time_ns                            open zones last at least until this time
 *   SKIP        from_ns to_ns                      this viewer was too slow: open zones end at
 *                                                  from_ns, and those open at to_ns begin again
 *   GOODBYE     time_ns                            a stream that ends without it was cut off
 *
 *   event = head ...    head is delta_ns << 2 | tag, from the previous event or from base_ns
 *     END                                          closes the thread's innermost zone
 *     BEGIN  site
 *     OTHER  kind length payload[length]
 *       FRAME
 *       COUNTER  site value:f64
 *       MESSAGE  text:string
 *       DROP     count duration_ns                 lost in the duration_ns before this event
 *       VALUE    value:f64                         attached to the innermost open zone
 *       TEXT     text:string                       the same
 *       COUNTED  site count                        events that take no time, under that zone
 *       MISTAKE  kind site                         the site is 0 when it is not known
 *
 * A thread's events never go back in time, and no END lacks its BEGIN. A viewer that joins late
 * gets the zones that are already open as ordinary BEGINs, with their true times.
 */

#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define PV_WIRE_MAGIC "PVSTREAM"

enum
{
  PV_WIRE_VERSION = 1,
  PV_WIRE_DEFAULT_PORT = 19190,
  PV_WIRE_MAGIC_SIZE = 8,
  PV_WIRE_STREAM_HEADER_SIZE = 12,
  PV_WIRE_RECORD_HEADER_SIZE = 5,
  PV_WIRE_MAX_VARINT_SIZE = 10,
  PV_WIRE_MAX_PAYLOAD_SIZE = 1 << 20,
  PV_WIRE_MAX_STRING_SIZE = 4096,
  PV_WIRE_MAX_SITE_ID = 1 << 20,
  PV_WIRE_MAX_DEPTH = 4096,
  PV_WIRE_TAG_BITS = 2,
  PV_WIRE_TAG_MASK = 3,
  PV_WIRE_COLOR_SET = 1 << 24,
};

typedef enum
{
  PV_WIRE_RECORD_HELLO = 1,
  PV_WIRE_RECORD_SITE = 2,
  PV_WIRE_RECORD_THREAD = 3,
  PV_WIRE_RECORD_THREAD_END = 4,
  PV_WIRE_RECORD_EVENTS = 5,
  PV_WIRE_RECORD_RUNS = 6,
  PV_WIRE_RECORD_WATERMARK = 7,
  PV_WIRE_RECORD_SCHEDULING = 8,
  PV_WIRE_RECORD_GOODBYE = 9,
  PV_WIRE_RECORD_SWITCH = 10,
  PV_WIRE_RECORD_OVERHEAD = 11,
  PV_WIRE_RECORD_ALIVE = 12,
  PV_WIRE_RECORD_SKIP = 13,
} PvWireRecord;

/* Tag 3 is an error. */
typedef enum
{
  PV_WIRE_TAG_END = 0,
  PV_WIRE_TAG_BEGIN = 1,
  PV_WIRE_TAG_OTHER = 2,
} PvWireTag;

typedef enum
{
  PV_WIRE_EVENT_FRAME = 1,
  PV_WIRE_EVENT_COUNTER = 2,
  PV_WIRE_EVENT_MESSAGE = 3,
  PV_WIRE_EVENT_DROP = 4,
  PV_WIRE_EVENT_VALUE = 5,
  PV_WIRE_EVENT_TEXT = 6,
  PV_WIRE_EVENT_COUNTED = 7,
  PV_WIRE_EVENT_MISTAKE = 8,
} PvWireEvent;

typedef enum
{
  PV_WIRE_MISTAKE_STRAY_END = 1,
  PV_WIRE_MISTAKE_OPEN_AT_EXIT = 2, /* comes just before the END that the library adds */
  PV_WIRE_MISTAKE_TOO_DEEP = 3,     /* one for each zone that was left out */
} PvWireMistake;

/* A run's flags: how it ended in the low two bits, then single bits. */
typedef enum
{
  PV_WIRE_RUN_UNKNOWN = 0,
  PV_WIRE_RUN_PREEMPTED = 1,
  PV_WIRE_RUN_WAITING = 2,
  PV_WIRE_RUN_CONTINUES = 3, /* a long run is sent in pieces; the next starts where this ends */
  PV_WIRE_RUN_END_MASK = 3,
  PV_WIRE_RUN_LOST_BEFORE = 4, /* switches were lost since the thread's previous run */
} PvWireRunFlags;

typedef enum
{
  PV_WIRE_METHOD_NONE = 0,
  PV_WIRE_METHOD_SWITCHES = 1,   /* exact, from the kernel */
  PV_WIRE_METHOD_ZONE_EDGES = 2, /* the core, noted where zones begin and end */
} PvWireMethod;

/* Why the exact method is not in use. */
typedef enum
{
  PV_WIRE_REFUSAL_NONE = 0,
  PV_WIRE_REFUSAL_PERMISSION = 1,    /* kernel.perf_event_paranoid above 2, or a sandbox */
  PV_WIRE_REFUSAL_UNSUPPORTED = 2,   /* the kernel lacks the feature */
  PV_WIRE_REFUSAL_LOCKED_MEMORY = 3, /* RLIMIT_MEMLOCK is used up */
  PV_WIRE_REFUSAL_DISABLED = 4,      /* PROFVIEWER_SCHEDULING=edges */
  PV_WIRE_REFUSAL_OTHER = 5,
} PvWireRefusal;

/* Writing. The caller provides the room; each function returns the byte after what it wrote. */

static inline uint8_t *
pv_wire_put_varint (uint8_t *out, uint64_t value)
{
  for (; value >= 0x80; value >>= 7)
    *out++ = (uint8_t) (value | 0x80);
  *out++ = (uint8_t) value;
  return out;
}

/* For hot loops, where one byte or two is a toss-up that a branch would often lose. It needs room
 * for two bytes even when it keeps one. */
static inline uint8_t *
pv_wire_put_short_varint (uint8_t *out, uint64_t value)
{
  unsigned is_long = value >= 0x80;

  if (__builtin_expect (value >= 0x4000, 0))
    return pv_wire_put_varint (out, value);

  out[0] = (uint8_t) (value | is_long << 7);
  out[1] = (uint8_t) (value >> 7);
  return out + 1 + is_long;
}

static inline uint8_t *
pv_wire_put_u32 (uint8_t *out, uint32_t value)
{
  value = htole32 (value);
  memcpy (out, &value, sizeof value);
  return out + sizeof value;
}

static inline uint8_t *
pv_wire_put_f64 (uint8_t *out, double value)
{
  uint64_t bits;

  memcpy (&bits, &value, sizeof bits);
  bits = htole64 (bits);
  memcpy (out, &bits, sizeof bits);
  return out + sizeof bits;
}

static inline uint8_t *
pv_wire_put_string (uint8_t *out, const char *text, size_t length)
{
  out = pv_wire_put_varint (out, length);
  memcpy (out, text, length);
  return out + length;
}

static inline uint32_t
pv_wire_get_u32 (const uint8_t *in)
{
  uint32_t value;

  memcpy (&value, in, sizeof value);
  return le32toh (value);
}

/* Reading, from borrowed bytes. A read past the end or a varint over 64 bits gives zero, empties
 * the reader and sets `failed`, so one check after a group of reads is enough. */
typedef struct
{
  const uint8_t *next;
  const uint8_t *end;
  bool failed;
} PvWireReader;

static inline PvWireReader
pv_wire_reader (const uint8_t *bytes, size_t size)
{
  return (PvWireReader){ bytes, bytes + size, false };
}

static inline size_t
pv_wire_reader_get_left (const PvWireReader *reader)
{
  return (size_t) (reader->end - reader->next);
}

static inline void
pv_wire_reader_fail (PvWireReader *reader)
{
  reader->next = reader->end;
  reader->failed = true;
}

static inline uint64_t
pv_wire_read_varint (PvWireReader *reader)
{
  uint64_t value = 0;

  if (__builtin_expect (reader->next < reader->end && *reader->next < 0x80, 1))
    return *reader->next++;

  for (unsigned shift = 0; reader->next < reader->end; shift += 7)
    {
      uint64_t byte = *reader->next++;

      if (shift == 63 && byte > 1)
        break;
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80)
        return value;
    }

  pv_wire_reader_fail (reader);
  return 0;
}

/* The same result, with no branch between one byte and two. */
static inline uint64_t
pv_wire_read_short_varint (PvWireReader *reader)
{
  const uint8_t *in = reader->next;
  uint64_t is_long;

  if (__builtin_expect (reader->end - in < 2 || (in[0] & in[1]) >= 0x80, 0))
    return pv_wire_read_varint (reader);

  is_long = in[0] >> 7;
  reader->next = in + 1 + is_long;
  return (in[0] & 0x7fU) | ((uint64_t) in[1] << 7 & -is_long);
}

/* Reads a length and gives a reader of that many bytes: a string, or an event's payload. */
static inline PvWireReader
pv_wire_read_sized (PvWireReader *reader)
{
  uint64_t size = pv_wire_read_varint (reader);
  PvWireReader part;

  if (size > pv_wire_reader_get_left (reader))
    {
      pv_wire_reader_fail (reader);
      size = 0;
    }

  part = (PvWireReader){ reader->next, reader->next + size, reader->failed };
  reader->next += size;
  return part;
}

static inline double
pv_wire_read_f64 (PvWireReader *reader)
{
  uint64_t bits;
  double value;

  if (pv_wire_reader_get_left (reader) < sizeof bits)
    {
      pv_wire_reader_fail (reader);
      return 0;
    }

  memcpy (&bits, reader->next, sizeof bits);
  reader->next += sizeof bits;
  bits = le64toh (bits);
  memcpy (&value, &bits, sizeof value);
  return value;
}
