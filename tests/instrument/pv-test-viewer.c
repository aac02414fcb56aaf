#include "pv-test-viewer.h"

#include <netinet/in.h>
#include <profviewer.h>
#include <unistd.h>

#define MAX_IDS 1024

typedef struct
{
  PvTestStream *stream;
  char *sites[MAX_IDS];
  struct
  {
    gboolean known;
    guint64 time_ns, run_end_ns, depth;
  } threads[MAX_IDS];
  guint64 watermark_ns;
} Parser;

int
pv_test_viewer_connect (void)
{
  static const char request[] = "GET /stream HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
                                "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                                "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n";
  struct sockaddr_in address = {
    AF_INET, htons (profviewer_get_port ()), { htonl (INADDR_LOOPBACK) }, { 0 }
  };
  g_autoptr (GString) reply = g_string_new (NULL);
  int fd = socket (AF_INET, SOCK_STREAM, 0);
  char byte;

  g_assert_no_errno (connect (fd, (struct sockaddr *) &address, sizeof address));
  g_assert_no_errno (write (fd, request, sizeof request - 1));
  while (!g_str_has_suffix (reply->str, "\r\n\r\n") && read (fd, &byte, 1) == 1)
    g_string_append_c (reply, byte);
  g_assert_true (g_str_has_prefix (reply->str, "HTTP/1.1 101"));
  g_assert_cmpint (recv (fd, &byte, 1, MSG_PEEK), ==, 1);
  return fd;
}

static gpointer
receive (gpointer data)
{
  GByteArray *bytes = g_byte_array_new ();
  int fd = GPOINTER_TO_INT (data);
  guint8 head[8];

  while (recv (fd, head, 2, MSG_WAITALL) == 2 && head[0] == 0x82)
    {
      int n_digits = head[1] == 127 ? 8 : head[1] == 126 ? 2 : 0;
      guint size = n_digits > 0 ? 0 : head[1];

      if (n_digits > 0)
        g_assert_cmpint (recv (fd, head, n_digits, MSG_WAITALL), ==, n_digits);
      for (int i = 0; i < n_digits; i++)
        size = size << 8 | head[i];
      g_byte_array_set_size (bytes, bytes->len + size);
      g_assert_cmpint (recv (fd, bytes->data + bytes->len - size, size, MSG_WAITALL), ==, size);
    }
  close (fd);
  return bytes;
}

static guint64
read_id (PvWireReader *in)
{
  guint64 id = pv_wire_read_varint (in);

  g_assert_cmpuint (id, <, MAX_IDS);
  return id;
}

static char *
dup_string (PvWireReader *in)
{
  PvWireReader text = pv_wire_read_sized (in);

  return g_strndup ((const char *) text.next, pv_wire_reader_get_left (&text));
}

static const char *
read_site (Parser *self, PvWireReader *in)
{
  const char *name = self->sites[read_id (in)];

  g_assert_nonnull (name);
  return name;
}

static void
parse_mistake (Parser *self, PvWireReader *in)
{
  static const char *const kinds[] = { "", "stray", "open", "deep" };
  guint64 kind = pv_wire_read_varint (in);
  const char *site = self->sites[read_id (in)];

  g_assert_cmpuint (kind, <, G_N_ELEMENTS (kinds));
  g_string_append_printf (self->stream->outline, "<%s %s>", kinds[kind], site != NULL ? site : "?");
}

static void
parse_other (Parser *self, PvWireReader *in)
{
  guint64 kind = pv_wire_read_varint (in);
  PvWireReader payload = pv_wire_read_sized (in);
  GString *outline = self->stream->outline;
  g_autofree char *text = NULL;

  if (kind == PV_WIRE_EVENT_FRAME)
    g_string_append_c (outline, '|');
  if (kind == PV_WIRE_EVENT_DROP)
    self->stream->n_dropped += pv_wire_read_varint (&payload);
  if (kind == PV_WIRE_EVENT_MESSAGE)
    g_string_append_printf (outline, "'%s'", text = dup_string (&payload));
  if (kind == PV_WIRE_EVENT_COUNTER)
    {
      g_string_append (outline, read_site (self, &payload));
      g_string_append_printf (outline, "=%g", pv_wire_read_f64 (&payload));
    }
  if (kind == PV_WIRE_EVENT_VALUE)
    g_string_append_printf (outline, "[%g]", pv_wire_read_f64 (&payload));
  if (kind == PV_WIRE_EVENT_TEXT)
    g_string_append_printf (outline, "[%s]", text = dup_string (&payload));
  if (kind == PV_WIRE_EVENT_COUNTED)
    {
      g_string_append (outline, read_site (self, &payload));
      g_string_append_printf (outline, "*%" G_GUINT64_FORMAT, pv_wire_read_varint (&payload));
    }
  if (kind == PV_WIRE_EVENT_MISTAKE)
    parse_mistake (self, &payload);
  g_assert_false (payload.failed);
}

static void
parse_events (Parser *self, PvWireReader *in)
{
  PvTestStream *stream = self->stream;
  guint64 id = read_id (in), time_ns = pv_wire_read_varint (in);

  g_assert_true (self->threads[id].known);
  g_assert_cmpuint (time_ns, >=, self->threads[id].time_ns);
  while (pv_wire_reader_get_left (in) > 0)
    {
      guint64 head = pv_wire_read_varint (in);
      gboolean outlined = stream->outline->len < 1000;

      time_ns += head >> PV_WIRE_TAG_BITS;
      if ((head & PV_WIRE_TAG_MASK) == PV_WIRE_TAG_BEGIN)
        {
          const char *name = read_site (self, in);

          self->threads[id].depth++;
          if (outlined)
            g_string_append_printf (stream->outline, "%s(", name);
        }
      else if ((head & PV_WIRE_TAG_MASK) == PV_WIRE_TAG_END)
        {
          g_assert_cmpuint (self->threads[id].depth--, >, 0);
          stream->n_zones++;
          stream->last_end_ns = time_ns;
          if (outlined)
            g_string_append_c (stream->outline, ')');
        }
      else
        {
          parse_other (self, in);
        }
    }
  self->threads[id].time_ns = time_ns;
}

static void
parse_run (Parser *self, PvWireReader *in)
{
  guint64 id = read_id (in), core = pv_wire_read_varint (in), start_ns = pv_wire_read_varint (in);

  g_assert_true (self->threads[id].known);
  g_assert_cmpuint (core, <, 8192);
  g_assert_cmpuint (start_ns, >=, MAX (self->watermark_ns, self->threads[id].run_end_ns));
  self->threads[id].run_end_ns = start_ns + pv_wire_read_varint (in);
  self->stream->n_runs[pv_wire_read_varint (in) & PV_WIRE_RUN_END_MASK]++;
}

static void
parse_record (Parser *self, PvWireRecord kind, PvWireReader in)
{
  g_autofree char *name = NULL;
  guint64 id;

  g_assert_false (self->stream->said_goodbye);
  switch (kind)
    {
    case PV_WIRE_RECORD_SITE:
      id = read_id (&in);
      pv_wire_read_varint (&in);
      pv_wire_read_varint (&in);
      g_assert_null (self->sites[id]);
      self->sites[id] = dup_string (&in);
      break;
    case PV_WIRE_RECORD_THREAD:
      self->threads[read_id (&in)].known = TRUE;
      g_assert_cmpuint (pv_wire_read_varint (&in), >, 0);
      g_string_append_printf (self->stream->thread_names, "<%s>", name = dup_string (&in));
      break;
    case PV_WIRE_RECORD_THREAD_END:
      self->stream->n_ended_threads++;
      break;
    case PV_WIRE_RECORD_EVENTS:
      parse_events (self, &in);
      break;
    case PV_WIRE_RECORD_RUNS:
      while (pv_wire_reader_get_left (&in) > 0)
        parse_run (self, &in);
      break;
    case PV_WIRE_RECORD_WATERMARK:
      self->watermark_ns = pv_wire_read_varint (&in);
      break;
    case PV_WIRE_RECORD_SCHEDULING:
      if (read_id (&in) == 0)
        {
          self->stream->method = pv_wire_read_varint (&in);
          self->stream->refusal = pv_wire_read_varint (&in);
        }
      break;
    default:
      self->stream->said_goodbye = kind == PV_WIRE_RECORD_GOODBYE;
    }
  g_assert_false (in.failed);
}

PvTestStream *
pv_test_viewer_finish (int fd)
{
  GThread *thread = g_thread_new ("viewer", receive, GINT_TO_POINTER (fd));
  g_autoptr (GByteArray) bytes = NULL;
  Parser parser = { .stream = g_new0 (PvTestStream, 1) };

  profviewer_stop ();
  bytes = g_thread_join (thread);
  parser.stream->outline = g_string_new (NULL);
  parser.stream->thread_names = g_string_new (NULL);

  g_assert_cmpmem (bytes->data, PV_WIRE_STREAM_HEADER_SIZE + 1, "PVSTREAM\1\0\0\0\1", 13);
  for (gsize at = PV_WIRE_STREAM_HEADER_SIZE, size; at < bytes->len; at += size)
    {
      PvWireRecord kind = bytes->data[at];

      size = pv_wire_get_u32 (bytes->data + at + 1);
      at += PV_WIRE_RECORD_HEADER_SIZE;
      g_assert_cmpuint (at + size, <=, bytes->len);
      parse_record (&parser, kind, pv_wire_reader (bytes->data + at, size));
    }

  for (int i = 0; i < MAX_IDS; i++)
    {
      parser.stream->n_open += parser.threads[i].depth;
      g_free (parser.sites[i]);
    }
  g_assert_true (parser.stream->said_goodbye);
  return parser.stream;
}

void
pv_test_stream_free (PvTestStream *self)
{
  g_string_free (self->outline, TRUE);
  g_string_free (self->thread_names, TRUE);
  g_free (self);
}
