/* The flight recorder on streams that are built here, against a plain list of their events. */

#include "instrument/pvi-recording.h"
#include "instrument/pvi-records.h"
#include "instrument/pvi-scan.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>

#define N_THREADS 3
#define MARK 1000 /* in place of a site; an END has 0 */

typedef struct
{
  guint64 thread, site;
  gint64 time_ns;
} Event;

typedef struct
{
  ProfviewerOptions options;
  PviRecording *recording;
  PviBuffer batch, out;
  GArray *events, *marks;
  guint depths[N_THREADS + 1];
  gint64 now_ns;
  char *dir, *old_dir;
} Fixture;

static void
set_up (Fixture *f, G_GNUC_UNUSED gconstpointer data)
{
  g_assert_true (pvi_buffer_init (&f->batch) && pvi_buffer_init (&f->out));
  f->events = g_array_new (FALSE, FALSE, sizeof (Event));
  f->marks = g_array_new (FALSE, FALSE, sizeof (gint64));
  f->old_dir = g_get_current_dir ();
  f->dir = g_dir_make_tmp ("history-XXXXXX", NULL);
  g_assert_cmpint (g_chdir (f->dir), ==, 0);
}

static void
tear_down (Fixture *f, G_GNUC_UNUSED gconstpointer data)
{
  g_autoptr (GDir) dir = g_dir_open (f->dir, 0, NULL);

  pvi_recording_free (f->recording);
  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    g_unlink (name);
  g_chdir (f->old_dir);
  g_free (f->old_dir);
  g_rmdir (f->dir);
  g_free (f->dir);
  pvi_buffer_destroy (&f->batch);
  pvi_buffer_destroy (&f->out);
  g_array_unref (f->events);
  g_array_unref (f->marks);
}

static void
feed (Fixture *f)
{
  PvWireReader stream = pv_wire_reader (f->batch.bytes, f->batch.size);
  PviBuffer digest;

  /* Events are their own digest. */
  g_assert_true (pvi_buffer_init (&digest));
  for (PviRecord record; pvi_scan_record (&stream, &record);)
    if (record.kind == PV_WIRE_RECORD_EVENTS)
      pvi_scan_copy (&digest, record.bytes, record.size);

  pvi_recording_feed (f->recording, &f->batch, &digest);
  pvi_buffer_destroy (&digest);
  pvi_buffer_reset (&f->batch);
}

static void
start (Fixture *f)
{
  f->recording = pvi_recording_new (&f->options);
  pvi_write_hello (&f->batch, "test", 0);
  feed (f);
  for (guint thread = 1; thread <= N_THREADS; thread++)
    pvi_write_thread (&f->batch, thread, thread, "worker");
}

static void
add (Fixture *f, guint64 thread, guint64 site)
{
  Event event = { thread, site, f->now_ns += 10 };
  guint64 head = 10 << PV_WIRE_TAG_BITS;
  guint64 values[] = { thread, (guint64) f->now_ns - 10, head, site, 0 };

  g_array_append_val (f->events, event);
  if (site == MARK)
    {
      g_array_append_val (f->marks, f->now_ns);
      values[3] = PV_WIRE_EVENT_FRAME;
    }
  values[2] |= site == MARK ? PV_WIRE_TAG_OTHER : site != 0;
  pvi_write_varints (&f->batch, PV_WIRE_RECORD_EVENTS, values, site == MARK ? 5 : site ? 4 : 3);
}

static void
add_frames (Fixture *f, guint n_frames)
{
  for (guint i = 0; i < n_frames * 20; i++)
    {
      guint64 thread = (guint64) g_test_rand_int_range (1, N_THREADS + 1);
      gboolean ends = f->depths[thread] > 0 && g_test_rand_bit ();

      f->depths[thread] = ends ? f->depths[thread] - 1 : f->depths[thread] + 1;
      add (f, thread, ends ? 0 : (guint64) g_test_rand_int_range (1, 300));
      if (i % 20 == 19)
        add (f, 1, MARK);
      if (g_test_rand_int_range (0, 30) == 0)
        feed (f);
    }
  feed (f);
}

static gint64
get_mark (const Fixture *f, guint mark)
{
  return g_array_index (f->marks, gint64, mark);
}

static char *
describe_expected (const Fixture *f, guint64 thread, gint64 from_ns, gint64 to_ns)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < f->events->len; i++)
    {
      Event event = g_array_index (f->events, Event, i);

      if (event.thread != thread || event.time_ns > to_ns)
        continue;
      if (event.time_ns < from_ns && event.site == 0)
        g_string_truncate (text, (gsize) (strrchr (text->str, ' ') - text->str));
      else if (event.time_ns >= from_ns || event.site != MARK)
        g_string_append_printf (text, " %d@%d", (int) event.site, (int) event.time_ns);
    }
  return g_string_free (text, FALSE);
}

static PvWireReader
open_stream (const PviBuffer *stream)
{
  g_assert_false (stream->failed);
  g_assert_cmpuint (stream->size, >, PV_WIRE_STREAM_HEADER_SIZE);
  g_assert_cmpmem (stream->bytes, PV_WIRE_MAGIC_SIZE, PV_WIRE_MAGIC, PV_WIRE_MAGIC_SIZE);
  g_assert_cmpint (stream->bytes[PV_WIRE_STREAM_HEADER_SIZE], ==, PV_WIRE_RECORD_HELLO);
  return pv_wire_reader (stream->bytes + PV_WIRE_STREAM_HEADER_SIZE,
                         stream->size - PV_WIRE_STREAM_HEADER_SIZE);
}

static char *
describe_stream (const PviBuffer *stream, guint64 thread)
{
  GString *text = g_string_new (NULL);
  PvWireReader reader = open_stream (stream);

  for (PviRecord record; pvi_scan_record (&reader, &record);)
    if (record.kind == PV_WIRE_RECORD_EVENTS && pv_wire_read_varint (&record.payload) == thread)
      for (PviEvent event = { .time_ns = pvi_scan_time (&record.payload) };
           pvi_scan_event (&record.payload, &event);)
        g_string_append_printf (
            text, " %d@%d", event.tag == PV_WIRE_TAG_OTHER ? MARK : (int) (event.tag * event.what),
            (int) event.time_ns);
  return g_string_free (text, FALSE);
}

static guint
count_records (const PviBuffer *stream, PvWireRecord kind)
{
  PvWireReader reader = open_stream (stream);
  guint n = 0;

  for (PviRecord record; pvi_scan_record (&reader, &record);)
    n += record.kind == kind;
  return n;
}

static void
assert_holds (Fixture *f, gint64 from_ns, gint64 to_ns)
{
  for (guint thread = 1; thread <= N_THREADS; thread++)
    {
      g_autofree char *expected = describe_expected (f, thread, from_ns, to_ns);
      g_autofree char *actual = describe_stream (&f->out, thread);

      g_assert_cmpstr (actual, ==, expected);
    }
  pvi_buffer_reset (&f->out);
}

static void
load (Fixture *f, const char *path)
{
  g_autofree char *bytes = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
  pvi_scan_copy (&f->out, (const uint8_t *) bytes, size);
}

static void
test_frames (Fixture *f, G_GNUC_UNUSED gconstpointer data)
{
  f->options.history_frames = 40;
  start (f);
  add_frames (f, 101);
  add (f, 2, 7);
  feed (f);

  for (guint n = 1; n < 45; n++)
    {
      pvi_recording_write_frames (f->recording, n, &f->out);
      g_assert_cmpuint (count_records (&f->out, PV_WIRE_RECORD_GOODBYE), ==, 1);
      assert_holds (f, get_mark (f, 100 - MIN (n, 40)), get_mark (f, 100));
    }
  pvi_recording_write_history (f->recording, &f->out);
  g_assert_cmpuint (count_records (&f->out, PV_WIRE_RECORD_GOODBYE), ==, 0);
  assert_holds (f, get_mark (f, 60), G_MAXINT64);
}

static void
test_no_history (Fixture *f, G_GNUC_UNUSED gconstpointer data)
{
  f->options.history_frames = -1;
  start (f);
  add_frames (f, 20);
  pvi_recording_write_history (f->recording, &f->out);
  assert_holds (f, G_MAXINT64, G_MAXINT64);
}

static void
test_bytes (Fixture *f, G_GNUC_UNUSED gconstpointer data)
{
  f->options.history_bytes = 4096;
  start (f);
  for (guint thread = 10; thread < 5000; thread++)
    {
      pvi_write_thread (&f->batch, thread, thread, "short-lived");
      PVI_WRITE_RECORD (&f->batch, PV_WIRE_RECORD_SWITCH, thread % 2, 0, 0);
      add (f, thread, 1);
      add (f, thread, 0);
      PVI_WRITE_RECORD (&f->batch, PV_WIRE_RECORD_THREAD_END, thread, f->now_ns);
      feed (f);
    }

  pvi_recording_write_history (f->recording, &f->out);
  g_assert_cmpuint (f->out.size, >, 2048);
  g_assert_cmpuint (f->out.size, <, 4096);
  g_assert_cmpuint (count_records (&f->out, PV_WIRE_RECORD_THREAD), ==,
                    N_THREADS + count_records (&f->out, PV_WIRE_RECORD_THREAD_END));
  g_assert_cmpuint (count_records (&f->out, PV_WIRE_RECORD_SWITCH), ==,
                    1 + count_records (&f->out, PV_WIRE_RECORD_THREAD_END));
}

static void
test_trigger (Fixture *f, G_GNUC_UNUSED gconstpointer data)
{
  f->options = (ProfviewerOptions){
    .history_frames = -1, .trigger_ns = 1000, .trigger_frames = 3, .trigger_prefix = "slow"
  };
  start (f);
  for (guint i = 0; i < 20; i++)
    {
      add_frames (f, 10);
      f->now_ns += 1000;
    }
  pvi_recording_finish (f->recording);

  for (guint frame = 9; frame < 160; frame += 10)
    {
      g_autofree char *path = g_strdup_printf ("slow-%u.pvstream", frame);

      load (f, path);
      assert_holds (f, get_mark (f, frame - 3), get_mark (f, frame + 4));
    }
  g_assert_false (g_file_test ("slow-169.pvstream", G_FILE_TEST_EXISTS));
}

static void
test_output (Fixture *f, G_GNUC_UNUSED gconstpointer data)
{
  f->options = (ProfviewerOptions){ .history_frames = 1, .output = "out" };
  start (f);
  add_frames (f, 30);
  load (f, "out");
  assert_holds (f, 0, G_MAXINT64);
}

static void
test_unread_fifo (Fixture *f, G_GNUC_UNUSED gconstpointer data)
{
  int reader;

  if (!g_test_subprocess ())
    {
      g_chdir (f->old_dir);
      g_test_trap_subprocess (NULL, 0, 0);
      g_chdir (f->dir);
      g_test_trap_assert_passed ();
      g_test_trap_assert_stderr ("profviewer: cannot write fifo: Broken pipe\n");
      return;
    }

  (void) signal (SIGPIPE, SIG_IGN);
  g_assert_cmpint (mkfifo ("fifo", 0600), ==, 0);
  reader = open ("fifo", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  f->options.output = "fifo";
  start (f);
  add_frames (f, 1000);
  close (reader);
  add_frames (f, 10);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/history/frames", Fixture, NULL, set_up, test_frames, tear_down);
  g_test_add ("/history/none", Fixture, NULL, set_up, test_no_history, tear_down);
  g_test_add ("/history/bytes", Fixture, NULL, set_up, test_bytes, tear_down);
  g_test_add ("/history/trigger", Fixture, NULL, set_up, test_trigger, tear_down);
  g_test_add ("/history/output", Fixture, NULL, set_up, test_output, tear_down);
  g_test_add ("/history/unread-fifo", Fixture, NULL, set_up, test_unread_fifo, tear_down);
  return g_test_run ();
}
