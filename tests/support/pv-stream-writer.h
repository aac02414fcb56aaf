/* Writes libprofviewer's stream by hand. A stream and a payload are both byte arrays. */
#pragma once

#include <glib.h>

#include "wire/pv-wire.h"

/* FIELDS has a letter for each argument: "n" for a guint, "s" for a string, "d" for a double. */
void pv_stream_put (GByteArray *payload, const char *fields, ...);
void pv_stream_put_record (GByteArray *stream, guint kind, const char *fields, ...);
void pv_stream_put_payload (GByteArray *stream, guint kind, const GByteArray *payload);

void pv_stream_put_begin (GByteArray *payload, guint delta_ns, guint site);
void pv_stream_put_end (GByteArray *payload, guint delta_ns);
void pv_stream_put_other (GByteArray *payload, guint delta_ns, guint kind, const char *fields, ...);

/* The start of a stream of "game", with threads 1 and 2 ("Main", "Worker") and sites 1 and 2
 * ("Update", "Job"). */
GByteArray *pv_stream_new (void);
/* The payload of an EVENTS record, with no events yet. */
GByteArray *pv_stream_new_events (guint thread, guint base_ns);
/* Frames of 1000 ns from FIRST up to END, each begun by a mark, with one "Update" on Main and one
 * "Job" on Worker. The worker's record comes first, and a watermark last. */
void pv_stream_put_frames (GByteArray *stream, guint first, guint end);
