/* Captures within the limits whose shape invites quadratic work or deep recursion. A cap on CPU
 * time stands for "not quadratic". With -m slow, each has a million events and meets every command.
 */
#include "model/pv-types.h"
#include "support/pv-capped-cli.h"
#include "support/pv-stream-writer.h"

#define N_FRAMES 40
#define N_IDLE_THREADS 10000
#define N_SITES 20000
#define FAR_NS 1000000000U

typedef enum
{
  OVERLAPPING, /* as many at a time as there are lanes */
  ALL_OVERLAPPING,
  TOGETHER,       /* nested, with one start */
  TOGETHER_EMPTY, /* the same, around many that take no time */
  UNCLOSED,
  STRAY_ENDS,
  STRAY_IN_UNCLOSED,
  LATE_RUNS,
  LATE_SAMPLES,
  SKIPS,
  RECOLORING,
  OVERLAPPING_GAPS,
  SHORT_THREADS,
  DEEP_HITCH, /* the cause of a hitch is at the greatest depth */
} Shape;

typedef struct
{
  const char *name;
  GBytes *(*write) (Shape shape, guint count);
  Shape shape;
  const char *quick_command; /* the one that it is hardest for */
  const char *message;
} Case;

/* Of the shapes that are made of whole zones. */
static void
place_zone (Shape shape, guint i, guint count, guint *start, guint *duration)
{
  *start = shape == OVERLAPPING || shape == ALL_OVERLAPPING ? i : 0;
  if (shape == OVERLAPPING)
    *duration = 16000;
  else if (shape == ALL_OVERLAPPING)
    *duration = count;
  else
    *duration = shape == TOGETHER || i < 8000 ? count - i : 0;
}

/* The last frame is a hitch. */
static guint
get_frame_start (guint frame, guint count)
{
  return frame < N_FRAMES ? frame * (count / (2 * N_FRAMES)) : count;
}

static void
append_event (GString *text, char phase, const char *name, guint thread, guint start,
              guint duration)
{
  g_string_append_printf (text,
                          "%c{\"ph\":\"%c\",\"name\":\"%s\",\"tid\":%u,\"ts\":%u,\"dur\":%u}\n",
                          text->len == 0 ? '[' : ',', phase, name, thread, start, duration);
}

static GBytes *
write_trace (Shape shape, guint count)
{
  GString *text = g_string_new (NULL);
  guint start;
  guint duration;

  for (guint i = 0; i < N_FRAMES; i++)
    append_event (text, 'X', "Frame", 1, get_frame_start (i, count),
                  get_frame_start (i + 1, count) - get_frame_start (i, count));
  for (guint i = 0; i < count; i++)
    if (shape == UNCLOSED || (shape == STRAY_IN_UNCLOSED && i < count / 2))
      append_event (text, 'B', "A", 2, i, 0);
    else if (shape == STRAY_ENDS || shape == STRAY_IN_UNCLOSED)
      append_event (text, 'E', "B", 2, i, 0);
    else
      {
        place_zone (shape, i, count, &start, &duration);
        append_event (text, 'X', "A", 2, start, duration);
      }
  return g_string_free_to_bytes (g_string_append_c (text, ']'));
}

static GBytes *
write_o3de (Shape shape, guint count)
{
  GString *text = g_string_new ("{\"Type\":\"JsonSerialization\",\"ClassData\":{"
                                "\"cpuProfilingStatisticsSerializerEntries\":[");
  guint start;
  guint duration;

  for (guint i = 0; i < count; i++)
    {
      place_zone (shape, i, count, &start, &duration);
      g_string_append_printf (
          text, "%s{\"regionName\":\"A\",\"stackDepth\":%u,\"startTick\":%u,\"endTick\":%u}\n",
          i > 0 ? "," : "", i, start, start + duration);
    }
  return g_string_free_to_bytes (g_string_append (text, "]}}"));
}

static void
put_stream_event (GByteArray *stream, Shape shape, guint i, guint count)
{
  guint thread = shape == SHORT_THREADS ? 3 + i / (count / N_IDLE_THREADS) : 2;
  g_autoptr (GByteArray) events = pv_stream_new_events (thread, shape == TOGETHER       ? 0
                                                                : shape == LATE_SAMPLES ? FAR_NS + i
                                                                                        : i);

  if (shape == LATE_SAMPLES)
    pv_stream_put_other (events, 0, PV_WIRE_EVENT_COUNTER, "nd", 1, 1.0);
  else if (shape == OVERLAPPING_GAPS)
    pv_stream_put_other (events, 0, PV_WIRE_EVENT_DROP, "nn", 1, i);
  else if (shape != STRAY_ENDS)
    pv_stream_put_begin (events, 0, 2);
  if (shape == STRAY_ENDS || shape == SHORT_THREADS)
    pv_stream_put_end (events, 1);
  pv_stream_put_payload (stream, PV_WIRE_RECORD_EVENTS, events);
  if (shape == LATE_SAMPLES)
    pv_stream_put_record (stream, PV_WIRE_RECORD_WATERMARK, "n", count + i);
}

static void
put_stream_step (GByteArray *stream, Shape shape, guint i, guint count)
{
  if (shape == LATE_RUNS)
    {
      pv_stream_put_record (stream, PV_WIRE_RECORD_RUNS, "nnnnn", 2, 0, FAR_NS + 2 * i, 1, 1);
      pv_stream_put_record (stream, PV_WIRE_RECORD_WATERMARK, "n", i);
    }
  else if (shape == SKIPS)
    pv_stream_put_record (stream, PV_WIRE_RECORD_SKIP, "nn", count + 2 * i, count + 2 * i + 1);
  else if (shape == RECOLORING)
    pv_stream_put_record (stream, PV_WIRE_RECORD_SWITCH, "nns", 1, 0x1000001 + i, "Group");
  else
    put_stream_event (stream, shape, i, count);
}

/* Every tenth frame is a hitch. */
static void
put_frames (GByteArray *stream, guint n_frames, guint count)
{
  g_autoptr (GByteArray) marks = pv_stream_new_events (1, 0);

  for (guint i = 0; i <= n_frames; i++)
    pv_stream_put_other (marks, count / n_frames / 2 * (i % 10 == 9 ? 11 : 1), PV_WIRE_EVENT_FRAME,
                         "");
  pv_stream_put_payload (stream, PV_WIRE_RECORD_EVENTS, marks);
}

static GBytes *
write_deep_frames (G_GNUC_UNUSED Shape shape, guint count)
{
  GByteArray *stream = pv_stream_new ();
  guint n_frames = MAX (count / PV_MAX_DEPTH, 12);

  for (guint frame = 0; frame <= n_frames; frame++)
    {
      g_autoptr (GByteArray) events = pv_stream_new_events (1, frame * 1000 + (frame > 5) * 9000);

      pv_stream_put_other (events, 0, PV_WIRE_EVENT_FRAME, "");
      for (guint i = 0; i < PV_MAX_DEPTH; i++)
        pv_stream_put_begin (events, 0, 1);
      for (guint i = 0; i < PV_MAX_DEPTH; i++)
        pv_stream_put_end (events, i > 0 ? 0 : frame == 5 ? 9900 : 900);
      pv_stream_put_payload (stream, PV_WIRE_RECORD_EVENTS, events);
    }
  return g_byte_array_free_to_bytes (stream);
}

static GBytes *
write_stream (Shape shape, guint count)
{
  GByteArray *stream = pv_stream_new ();

  for (guint id = 3; (shape == SKIPS || shape == SHORT_THREADS) && id < 3 + N_IDLE_THREADS; id++)
    pv_stream_put_record (stream, PV_WIRE_RECORD_THREAD, "nns", id, id, "Idle");
  for (guint id = 3; shape == RECOLORING && id < N_SITES; id++)
    pv_stream_put_record (stream, PV_WIRE_RECORD_SITE, "nnnsssss", id, id, 0, "A", "", "", "Group",
                          "");
  put_frames (stream, shape == SHORT_THREADS ? 20000 : N_FRAMES, count);
  for (guint i = 0; i < count; i++)
    put_stream_step (stream, shape, i, count);
  pv_stream_put_record (stream, PV_WIRE_RECORD_GOODBYE, "n", count);
  return g_byte_array_free_to_bytes (stream);
}

#define STATS "stats input"
#define TREE "tree input >/dev/null"
#define HITCHES "hitches input >/dev/null"
#define COMPARE "compare input input"
#define RENDER "render input -o output.png"
#define CONVERT "convert input -o output.json"

static const Case cases[] = {
  { "trace/overlapping", write_trace, OVERLAPPING, STATS, "lanes of their own" },
  { "trace/all-overlapping", write_trace, ALL_OVERLAPPING, STATS, "More than 16384 zones" },
  { "trace/together", write_trace, TOGETHER, TREE, "more than 8192 deep" },
  { "trace/together-empty", write_trace, TOGETHER_EMPTY, CONVERT, "" },
  { "trace/unclosed", write_trace, UNCLOSED, HITCHES, "more than 8192 deep" },
  { "trace/stray-ends", write_trace, STRAY_ENDS, STATS, "had no begin" },
  { "trace/stray-in-unclosed", write_trace, STRAY_IN_UNCLOSED, STATS, "had no begin" },
  { "o3de/overlapping", write_o3de, OVERLAPPING, STATS, "lanes of their own" },
  { "o3de/all-overlapping", write_o3de, ALL_OVERLAPPING, STATS, "More than 16384 zones" },
  { "o3de/together", write_o3de, TOGETHER, COMPARE, "more than 8192 deep" },
  { "stream/together", write_stream, TOGETHER, CONVERT, "more than 8192 deep" },
  { "stream/unclosed", write_stream, UNCLOSED, RENDER, "more than 8192 deep" },
  { "stream/stray-ends", write_stream, STRAY_ENDS, STATS, "had no begin" },
  { "stream/late-runs", write_stream, LATE_RUNS, STATS, "" },
  { "stream/late-samples", write_stream, LATE_SAMPLES, STATS, "" },
  { "stream/skips", write_stream, SKIPS, STATS, "" },
  { "stream/recoloring", write_stream, RECOLORING, STATS, "" },
  { "stream/overlapping-gaps", write_stream, OVERLAPPING_GAPS, RENDER, "" },
  { "stream/short-threads", write_stream, SHORT_THREADS, HITCHES, "" },
  { "stream/deep-hitch", write_deep_frames, DEEP_HITCH, HITCHES, "" },
};

static void
check_command (const Case *test, const char *command)
{
  PvTestCaps caps = { .cpu_seconds = g_test_slow () ? 20 : 4, .memory_mib = 1024 };
  g_autoptr (PvTestCliResult) result = pv_test_cli_run_capped (caps, NULL, command);

  g_assert_cmpint (result->status, ==, test->shape == ALL_OVERLAPPING ? 2 : 0);
  g_assert_nonnull (strstr (result->err, test->message));
}

static void
test_shape (gconstpointer data)
{
  static const char *const commands[] = { STATS, TREE, HITCHES, COMPARE, RENDER, CONVERT };
  const Case *test = data;
  g_autoptr (GBytes) input = test->write (test->shape, g_test_slow () ? 1000000 : 60000);

  pv_test_write_scratch ("input", g_bytes_get_data (input, NULL), g_bytes_get_size (input));
  if (!g_test_slow ())
    check_command (test, test->quick_command);
  for (guint i = 0; g_test_slow () && i < G_N_ELEMENTS (commands); i++)
    check_command (test, commands[i]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/shapes/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_shape);
    }
  return g_test_run ();
}
