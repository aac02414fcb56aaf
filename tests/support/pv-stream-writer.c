#include "support/pv-stream-writer.h"

static void
put_number (GByteArray *payload, guint64 number)
{
  guint8 bytes[PV_WIRE_MAX_VARINT_SIZE];

  g_byte_array_append (payload, bytes, pv_wire_put_varint (bytes, number) - bytes);
}

static void
put_u32 (GByteArray *payload, guint32 number)
{
  guint8 bytes[sizeof number];

  g_byte_array_append (payload, bytes, pv_wire_put_u32 (bytes, number) - bytes);
}

static void
put_sized (GByteArray *payload, gconstpointer bytes, gsize length)
{
  put_number (payload, length);
  g_byte_array_append (payload, bytes, length);
}

static void
put_fields (GByteArray *payload, const char *fields, va_list arguments)
{
  guint8 bytes[sizeof (double)];

  for (; *fields != '\0'; fields++)
    if (*fields == 'n')
      put_number (payload, va_arg (arguments, guint));
    else if (*fields == 'd')
      g_byte_array_append (payload, bytes,
                           pv_wire_put_f64 (bytes, va_arg (arguments, double)) - bytes);
    else
      {
        const char *text = va_arg (arguments, const char *);

        put_sized (payload, text, strlen (text));
      }
}

void
pv_stream_put (GByteArray *payload, const char *fields, ...)
{
  va_list arguments;

  va_start (arguments, fields);
  put_fields (payload, fields, arguments);
  va_end (arguments);
}

void
pv_stream_put_payload (GByteArray *stream, guint kind, const GByteArray *payload)
{
  g_byte_array_append (stream, &(guint8){ kind }, 1);
  put_u32 (stream, payload->len);
  g_byte_array_append (stream, payload->data, payload->len);
}

void
pv_stream_put_record (GByteArray *stream, guint kind, const char *fields, ...)
{
  g_autoptr (GByteArray) payload = g_byte_array_new ();
  va_list arguments;

  va_start (arguments, fields);
  put_fields (payload, fields, arguments);
  va_end (arguments);
  pv_stream_put_payload (stream, kind, payload);
}

static void
put_head (GByteArray *payload, guint64 delta_ns, PvWireTag tag)
{
  put_number (payload, delta_ns << PV_WIRE_TAG_BITS | tag);
}

void
pv_stream_put_begin (GByteArray *payload, guint delta_ns, guint site)
{
  put_head (payload, delta_ns, PV_WIRE_TAG_BEGIN);
  put_number (payload, site);
}

void
pv_stream_put_end (GByteArray *payload, guint delta_ns)
{
  put_head (payload, delta_ns, PV_WIRE_TAG_END);
}

void
pv_stream_put_other (GByteArray *payload, guint delta_ns, guint kind, const char *fields, ...)
{
  g_autoptr (GByteArray) event = g_byte_array_new ();
  va_list arguments;

  va_start (arguments, fields);
  put_fields (event, fields, arguments);
  va_end (arguments);

  put_head (payload, delta_ns, PV_WIRE_TAG_OTHER);
  put_number (payload, kind);
  put_sized (payload, event->data, event->len);
}

GByteArray *
pv_stream_new (void)
{
  GByteArray *stream = g_byte_array_new ();

  g_byte_array_append (stream, (const guint8 *) PV_WIRE_MAGIC, PV_WIRE_MAGIC_SIZE);
  put_u32 (stream, PV_WIRE_VERSION);
  pv_stream_put_record (stream, PV_WIRE_RECORD_HELLO, "nnnss", 42, 2, 0, "game", "1");
  pv_stream_put_record (stream, PV_WIRE_RECORD_THREAD, "nns", 1, 42, "Main");
  pv_stream_put_record (stream, PV_WIRE_RECORD_THREAD, "nns", 2, 43, "Worker");
  pv_stream_put_record (stream, PV_WIRE_RECORD_SITE, "nnnsssss", 1, 10, 0, "Update", "game.c", "",
                        "", "");
  pv_stream_put_record (stream, PV_WIRE_RECORD_SITE, "nnnsssss", 2, 20, 0, "Job", "game.c", "", "",
                        "");
  return stream;
}

GByteArray *
pv_stream_new_events (guint thread, guint base_ns)
{
  GByteArray *payload = g_byte_array_new ();

  pv_stream_put (payload, "nn", thread, base_ns);
  return payload;
}

void
pv_stream_put_frames (GByteArray *stream, guint first, guint end)
{
  g_autoptr (GByteArray) updates = pv_stream_new_events (1, first * 1000);
  g_autoptr (GByteArray) jobs = pv_stream_new_events (2, first * 1000);

  for (guint frame = first; frame < end; frame++)
    {
      pv_stream_put_other (updates, frame > first ? 100 : 0, PV_WIRE_EVENT_FRAME, "");
      pv_stream_put_begin (updates, 100, 1);
      pv_stream_put_end (updates, 800);
      pv_stream_put_begin (jobs, 500, 2);
      pv_stream_put_end (jobs, 500);
    }

  pv_stream_put_payload (stream, PV_WIRE_RECORD_EVENTS, jobs);
  pv_stream_put_payload (stream, PV_WIRE_RECORD_EVENTS, updates);
  pv_stream_put_record (stream, PV_WIRE_RECORD_WATERMARK, "n", end * 1000);
}
