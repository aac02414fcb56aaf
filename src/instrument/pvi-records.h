/* Writes the records of wire/pv-wire.h. */

#pragma once

#include "instrument/pvi-buffer.h"
#include "instrument/pvi-sites.h"
#include "wire/pv-wire.h"

/* Gives the place of the payload. Nothing else may write to OUT until the record is ended or
 * abandoned. */
uint8_t *pvi_record_begin (PviBuffer *out, PvWireRecord kind);
void pvi_record_end (PviBuffer *out, const uint8_t *end);

/* Writes a record that has varints alone. */
#define PVI_WRITE_RECORD(out, kind, ...)                                                           \
  pvi_write_varints (out, kind, (const uint64_t[]){ __VA_ARGS__ },                                 \
                     sizeof ((const uint64_t[]){ __VA_ARGS__ }) / sizeof (uint64_t))

void pvi_write_varints (PviBuffer *out, PvWireRecord kind, const uint64_t *values, size_t n_values);

/* The stream's header and its HELLO. */
void pvi_write_hello (PviBuffer *out, const char *program, int64_t time_ns);
void pvi_write_site (PviBuffer *out, const PviSite *site);
void pvi_write_thread (PviBuffer *out, uint64_t id, uint64_t system_id, const char *name);
