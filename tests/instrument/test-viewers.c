/* Viewers that read at different speeds, and a program that stands still. */

#include "pv-test-viewer.h"

#include <netinet/in.h>
#include <profviewer.h>
#include <unistd.h>

enum
{
  MAX_IDS = 64,
  BATCH = 250,     /* about a megabyte of messages */
  N_BATCHES = 100, /* well over what the library and the kernel hold for a viewer */
};

/* Reads only when it is asked to, and asserts the protocol's promises as it does. */
typedef struct
{
  int fd;
  GByteArray *unread;
  gboolean has_header, said_goodbye, is_off;
  GString *outline;
  char *sites[MAX_IDS];
  struct
  {
    gboolean alive;
    guint64 time_ns, depth;
  } threads[MAX_IDS];
  guint64 n_messages, n_skips, n_ended_threads, n_alive, alive_ns;
} Viewer;

static Viewer *
viewer_new (void)
{
  Viewer *self = g_new0 (Viewer, 1);

  self->fd = pv_test_viewer_connect ();
  self->unread = g_byte_array_new ();
  self->outline = g_string_new (NULL);
  return self;
}

static void
viewer_free (Viewer *self)
{
  close (self->fd);
  g_byte_array_unref (self->unread);
  g_string_free (self->outline, TRUE);
  for (int i = 0; i < MAX_IDS; i++)
    g_free (self->sites[i]);
  g_free (self);
}

static guint64
read_id (PvWireReader *in)
{
  guint64 id = pv_wire_read_varint (in);

  g_assert_cmpuint (id, <, MAX_IDS);
  return id;
}

static void
parse_events (Viewer *self, PvWireReader *in)
{
  guint64 id = read_id (in), time_ns = pv_wire_read_varint (in);

  g_assert_true (self->threads[id].alive);
  g_assert_cmpuint (time_ns, >=, self->threads[id].time_ns);
  while (pv_wire_reader_get_left (in) > 0)
    {
      guint64 head = pv_wire_read_varint (in);

      time_ns += head >> PV_WIRE_TAG_BITS;
      if ((head & PV_WIRE_TAG_MASK) == PV_WIRE_TAG_BEGIN)
        {
          const char *name = self->sites[read_id (in)];

          g_assert_nonnull (name);
          g_string_append_printf (self->outline, "%s(", name);
          self->threads[id].depth++;
        }
      else if ((head & PV_WIRE_TAG_MASK) == PV_WIRE_TAG_END)
        {
          g_assert_cmpuint (self->threads[id].depth--, >, 0);
          g_string_append_c (self->outline, ')');
        }
      else
        {
          self->n_messages += pv_wire_read_varint (in) == PV_WIRE_EVENT_MESSAGE;
          pv_wire_read_sized (in);
        }
    }
  self->threads[id].time_ns = time_ns;
}

static void
parse_site (Viewer *self, PvWireReader *in)
{
  guint64 id = read_id (in);
  PvWireReader name;

  pv_wire_read_varint (in);
  pv_wire_read_varint (in);
  name = pv_wire_read_sized (in);
  g_assert_null (self->sites[id]);
  self->sites[id] = g_strndup ((const char *) name.next, pv_wire_reader_get_left (&name));
}

static void
parse_skip (Viewer *self, PvWireReader *in)
{
  guint64 from_ns = pv_wire_read_varint (in), to_ns = pv_wire_read_varint (in);

  g_assert_cmpuint (from_ns, <=, to_ns);
  for (int i = 0; i < MAX_IDS; i++)
    {
      g_assert_cmpuint (self->threads[i].time_ns, <=, from_ns);
      self->threads[i].time_ns = to_ns;
      self->threads[i].depth = 0;
    }
  g_string_append_c (self->outline, '~');
  self->n_skips++;
}

static void
parse_record (Viewer *self, PvWireRecord kind, PvWireReader in)
{
  if (kind == PV_WIRE_RECORD_SITE)
    parse_site (self, &in);
  if (kind == PV_WIRE_RECORD_EVENTS)
    parse_events (self, &in);
  if (kind == PV_WIRE_RECORD_SKIP)
    parse_skip (self, &in);
  if (kind == PV_WIRE_RECORD_THREAD || kind == PV_WIRE_RECORD_THREAD_END)
    self->threads[read_id (&in)].alive = kind == PV_WIRE_RECORD_THREAD;
  if (kind == PV_WIRE_RECORD_ALIVE)
    {
      guint64 time_ns = pv_wire_read_varint (&in);

      g_assert_cmpuint (time_ns, >=, self->alive_ns + 40000000);
      self->alive_ns = time_ns;
      self->n_alive++;
    }
  if (kind == PV_WIRE_RECORD_SWITCH)
    self->is_off = pv_wire_read_varint (&in) == 0;
  self->said_goodbye = kind == PV_WIRE_RECORD_GOODBYE;
  self->n_ended_threads += kind == PV_WIRE_RECORD_THREAD_END;
  g_assert_false (in.failed);
}

static void
receive_message (Viewer *self)
{
  guint8 head[8];
  int n_digits;
  guint size;

  g_assert_cmpint (recv (self->fd, head, 2, MSG_WAITALL), ==, 2);
  g_assert_cmphex (head[0], ==, 0x82);
  n_digits = head[1] == 127 ? 8 : head[1] == 126 ? 2 : 0;
  size = n_digits > 0 ? 0 : head[1];
  if (n_digits > 0)
    g_assert_cmpint (recv (self->fd, head, n_digits, MSG_WAITALL), ==, n_digits);
  for (int i = 0; i < n_digits; i++)
    size = size << 8 | head[i];

  g_byte_array_set_size (self->unread, self->unread->len + size);
  g_assert_cmpint (
      recv (self->fd, self->unread->data + self->unread->len - size, size, MSG_WAITALL), ==, size);
}

static void
parse_unread (Viewer *self)
{
  guint at = self->has_header ? 0 : PV_WIRE_STREAM_HEADER_SIZE;

  self->has_header = TRUE;
  while (at + PV_WIRE_RECORD_HEADER_SIZE <= self->unread->len)
    {
      const guint8 *record = self->unread->data + at;
      guint size = pv_wire_get_u32 (record + 1);

      if (at + PV_WIRE_RECORD_HEADER_SIZE + size > self->unread->len)
        break;
      parse_record (self, record[0], pv_wire_reader (record + PV_WIRE_RECORD_HEADER_SIZE, size));
      at += PV_WIRE_RECORD_HEADER_SIZE + size;
    }
  g_byte_array_remove_range (self->unread, 0, at);
}

static void
read_more (Viewer *self)
{
  receive_message (self);
  parse_unread (self);
}

#define READ_UNTIL(viewer, condition)                                                              \
  while (!(condition))                                                                             \
  read_more (viewer)

static void
start (void)
{
  ProfviewerOptions options = PROFVIEWER_OPTIONS_INIT;

  options.listen = "127.0.0.1:0";
  g_assert_cmpint (profviewer_start (&options), ==, 0);
}

static gpointer
work_until_told (gpointer queue)
{
  PV_ZONE ("Work");

  return g_async_queue_pop (queue);
}

/* Each batch waits for READER, so that the ring drops nothing. */
static void
flood (Viewer *reader)
{
  g_autofree char *text = g_strnfill (4000, 'x');

  for (guint64 i = 1; i <= N_BATCHES; i++)
    {
      for (int j = 0; j < BATCH; j++)
        PV_MESSAGE (text);
      READ_UNTIL (reader, reader->n_messages == i * BATCH);
    }
}

static void
test_slow (void)
{
  g_autoptr (GAsyncQueue) queue = g_async_queue_new ();
  Viewer *fast, *slow;
  GThread *worker;

  start ();
  fast = viewer_new ();
  slow = viewer_new ();
  PV_ZONE_BEGIN ("Outer");
  PV_ZONE_BEGIN ("Old");
  READ_UNTIL (fast, g_str_has_suffix (fast->outline->str, "Old("));
  worker = g_thread_new (NULL, work_until_told, queue);
  READ_UNTIL (fast, g_str_has_suffix (fast->outline->str, "Work("));

  flood (fast);
  g_async_queue_push (queue, queue);
  g_thread_join (worker);
  PV_ZONE_END ();
  PV_ZONE_BEGIN ("New");
  READ_UNTIL (fast, fast->n_ended_threads == 1 && strstr (fast->outline->str, "New(") != NULL);
  g_assert_cmpuint (fast->n_skips, ==, 0);

  READ_UNTIL (slow, slow->n_skips == 1);
  PV_ZONE_END ();
  PV_ZONE_END ();
  READ_UNTIL (slow, g_str_has_suffix (slow->outline->str, "))"));
  g_assert_cmpstr (slow->outline->str, ==, "Outer(Old(Work(~Outer(New())");
  g_assert_cmpuint (slow->n_ended_threads, ==, 1);
  g_assert_cmpuint (slow->n_messages, <, fast->n_messages);

  viewer_free (fast);
  viewer_free (slow);
  profviewer_stop ();
}

static void
test_stuck (void)
{
  Viewer *viewer;
  guint64 n_before;
  gint64 stuck_us;

  start ();
  viewer = viewer_new ();
  PV_ZONE_BEGIN ("Stuck");
  stuck_us = g_get_monotonic_time ();
  READ_UNTIL (viewer, viewer->outline->len > 0);
  n_before = viewer->n_alive;
  READ_UNTIL (viewer, viewer->n_alive >= n_before + 3);

  g_assert_cmpstr (viewer->outline->str, ==, "Stuck(");
  g_assert_cmpint (viewer->alive_ns / 1000, >=, stuck_us + 80000);
  g_assert_cmpint (viewer->alive_ns / 1000, <=, g_get_monotonic_time ());

  PV_ZONE_END ();
  viewer_free (viewer);
  profviewer_stop ();
}

static int
ask_for_capture (void)
{
  static const char request[] = "GET /capture HTTP/1.1\r\nHost: localhost\r\n\r\n";
  struct sockaddr_in address = {
    AF_INET, htons (profviewer_get_port ()), { htonl (INADDR_LOOPBACK) }, { 0 }
  };
  int fd = socket (AF_INET, SOCK_STREAM, 0);

  g_assert_no_errno (connect (fd, (struct sockaddr *) &address, sizeof address));
  g_assert_no_errno (write (fd, request, sizeof request - 1));
  g_assert_no_errno (shutdown (fd, SHUT_WR));
  return fd;
}

/* The reply is far larger than a socket holds, and nobody reads it at first. */
static void
test_slow_download (void)
{
  Viewer *viewer, download = { .outline = g_string_new (NULL), .unread = g_byte_array_new () };
  const guint8 *body;
  guint8 bytes[65536];

  start ();
  viewer = viewer_new ();
  flood (viewer);
  download.fd = ask_for_capture ();
  g_assert_cmpint (recv (download.fd, bytes, 1, MSG_PEEK), ==, 1);
  PV_ZONE_BEGIN ("Meanwhile");
  PV_ZONE_END ();
  READ_UNTIL (viewer, g_str_has_suffix (viewer->outline->str, "Meanwhile()"));

  for (gssize size; (size = read (download.fd, bytes, sizeof bytes)) > 0;)
    g_byte_array_append (download.unread, bytes, size);
  body = memmem (download.unread->data, download.unread->len, "\r\n\r\nPVSTREAM", 12);
  g_assert_nonnull (body);
  g_byte_array_remove_range (download.unread, 0, body + 4 - download.unread->data);
  parse_unread (&download);
  g_assert_cmpuint (download.unread->len, ==, 0);
  g_assert_cmpuint (download.n_messages, >, 10 * (guint64) BATCH);
  g_assert_true (download.said_goodbye);

  viewer_free (g_memdup2 (&download, sizeof download));
  viewer_free (viewer);
  profviewer_stop ();
}

static void
send_command (const Viewer *self, const char *text)
{
  const guint8 head[6] = { 0x81, 0x80 | strlen (text) }; /* masked with zeros */

  g_assert_no_errno (write (self->fd, head, sizeof head));
  g_assert_no_errno (write (self->fd, text, strlen (text)));
}

static void
test_switch (void)
{
  Viewer *asking, *late;

  start ();
  asking = viewer_new ();
  send_command (asking, "{\"command\": \"switch\", \"enabled\": false}");
  READ_UNTIL (asking, asking->is_off);
  PV_ZONE_BEGIN ("Unseen");
  PV_ZONE_END ();

  late = viewer_new ();
  READ_UNTIL (late, late->is_off);
  send_command (late, "{\"command\": \"switch\", \"enabled\": true}");
  READ_UNTIL (asking, !asking->is_off);
  PV_ZONE_BEGIN ("Seen");
  PV_ZONE_END ();
  READ_UNTIL (asking, g_str_has_suffix (asking->outline->str, "Seen()"));
  g_assert_cmpstr (asking->outline->str, ==, "Seen()");

  viewer_free (asking);
  viewer_free (late);
  profviewer_stop ();
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_unsetenv ("PROFVIEWER_LISTEN");
  g_unsetenv ("PROFVIEWER_WAIT");
  g_test_add_func ("/viewers/slow", test_slow);
  g_test_add_func ("/viewers/stuck", test_stuck);
  g_test_add_func ("/viewers/slow-download", test_slow_download);
  g_test_add_func ("/viewers/switch", test_switch);
  return g_test_run ();
}
