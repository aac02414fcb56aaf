#include "instrument/pvi-records.h"

#include "instrument/pvi-text.h"
#include "pv-config.h"

#include <unistd.h>

static uint8_t *
put_text (uint8_t *at, const char *text)
{
  return pv_wire_put_string (at, text, pvi_text_measure (text, PV_WIRE_MAX_STRING_SIZE));
}

uint8_t *
pvi_record_begin (PviBuffer *out, PvWireRecord kind)
{
  uint8_t *at = pvi_buffer_reserve (out);

  *at = (uint8_t) kind;
  return at + PV_WIRE_RECORD_HEADER_SIZE;
}

void
pvi_record_end (PviBuffer *out, const uint8_t *end)
{
  uint8_t *start = out->bytes + out->size;

  pv_wire_put_u32 (start + 1, (uint32_t) (end - start - PV_WIRE_RECORD_HEADER_SIZE));
  pvi_buffer_commit (out, end);
}

void
pvi_write_varints (PviBuffer *out, PvWireRecord kind, const uint64_t *values, size_t n_values)
{
  uint8_t *at = pvi_record_begin (out, kind);

  for (size_t i = 0; i < n_values; i++)
    at = pv_wire_put_varint (at, values[i]);
  pvi_record_end (out, at);
}

void
pvi_write_hello (PviBuffer *out, const char *program, int64_t time_ns)
{
  uint8_t *at = mempcpy (pvi_buffer_reserve (out), PV_WIRE_MAGIC, PV_WIRE_MAGIC_SIZE);
  long n_cores = sysconf (_SC_NPROCESSORS_ONLN);

  pvi_buffer_commit (out, pv_wire_put_u32 (at, PV_WIRE_VERSION));

  at = pvi_record_begin (out, PV_WIRE_RECORD_HELLO);
  at = pv_wire_put_varint (at, (uint64_t) getpid ());
  at = pv_wire_put_varint (at, n_cores > 0 ? (uint64_t) n_cores : 0);
  at = pv_wire_put_varint (at, (uint64_t) time_ns);
  at = put_text (at, program);
  pvi_record_end (out, put_text (at, PV_VERSION));
}

void
pvi_write_site (PviBuffer *out, const PviSite *site)
{
  uint8_t *at = pvi_record_begin (out, PV_WIRE_RECORD_SITE);

  pvi_record_end (out, mempcpy (at, site->payload, site->size));
}

void
pvi_write_thread (PviBuffer *out, uint64_t id, uint64_t system_id, const char *name)
{
  uint8_t *at = pvi_record_begin (out, PV_WIRE_RECORD_THREAD);

  at = pv_wire_put_varint (at, id);
  at = pv_wire_put_varint (at, system_id);
  pvi_record_end (out, put_text (at, name));
}
