/* Times and counts at the ends of their ranges: sums stop at the largest value. */
#include "support/pv-capped-cli.h"
#include "support/pv-stream-writer.h"

#define CAPS ((PvTestCaps){ .cpu_seconds = 10, .memory_mib = 512 })
#define LAST_US G_GINT64_CONSTANT (4611686018427387)
#define N_THREADS 8
#define assert_number(report, path, value)                                                         \
  g_assert_cmpint (pv_test_cli_get_number (report, path), ==, value)

static void
append_zone (GString *text, const char *name, guint thread, gint64 start_us, gint64 duration_us)
{
  g_string_append_printf (text,
                          "%c{\"ph\":\"X\",\"name\":\"%s\",\"tid\":%u,\"ts\":%" G_GINT64_FORMAT
                          ",\"dur\":%" G_GINT64_FORMAT "}",
                          text->len == 0 ? '[' : ',', name, thread, start_us, duration_us);
}

/* Frames that end in a hitch of two centuries, beside zones that take all the time there is. */
static void
write_ages (const char *file, guint first_thread)
{
  g_autoptr (GString) text = g_string_new (NULL);
  gint64 frame_us = LAST_US / 100;

  for (guint i = 0; i <= 60; i++)
    append_zone (text, "Frame", first_thread, i * frame_us - LAST_US,
                 (i < 60 ? 1 : 140) * frame_us);
  for (guint i = 1; i <= N_THREADS; i++)
    append_zone (text, "Age", first_thread + i, -LAST_US, 2 * LAST_US);
  g_string_append_c (text, ']');
  pv_test_write_scratch (file, text->str, text->len);
}

static void
test_ages (void)
{
  static const char *const commands[] = {
    "tree a.json",
    "hitches a.json",
    "compare a.json b.json",
    "render a.json -o out.png",
    "convert a.json -o out.folded",
    "convert a.json b.json -o merged.pvcap",
  };
  g_autoptr (JsonNode) report = NULL;

  write_ages ("a.json", 1);
  write_ages ("b.json", 100);
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autoptr (PvTestCliResult) result = pv_test_cli_run_capped (CAPS, NULL, commands[i]);

      g_assert_cmpint (result->status, ==, 0);
      g_assert_null (strstr (result->err, "runtime error"));
    }

  report = pv_test_cli_run_stats ("merged.pvcap");
  assert_number (report, "names/Age/count", (gint64) 2 * N_THREADS);
  assert_number (report, "names/Age/total_ns", G_MAXINT64);
  assert_number (report, "names/Age/self_ns", G_MAXINT64);
  assert_number (report, "names/Age/max_ns", 2 * LAST_US * 1000);
}

static void
test_folded_calls (void)
{
  g_autoptr (GByteArray) stream = pv_stream_new ();
  g_autoptr (GByteArray) events = pv_stream_new_events (1, 0);
  g_autoptr (JsonNode) report = NULL;

  for (guint i = 0; i < 1000; i++)
    pv_stream_put_other (events, 1, PV_WIRE_EVENT_COUNTED, "nn", 2, G_MAXUINT32);
  pv_stream_put_payload (stream, PV_WIRE_RECORD_EVENTS, events);
  pv_stream_put_record (stream, PV_WIRE_RECORD_GOODBYE, "n", 2000);
  pv_test_write_scratch ("stream", stream->data, stream->len);

  report = pv_test_cli_run_stats ("stream");
  assert_number (report, "names/Job/count", (gint64) G_MAXUINT32 * 1000);
}

static void
test_aggregates (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (JsonNode) report = NULL;

  for (guint i = 0; i < N_THREADS; i++)
    g_string_append_printf (
        text,
        "\nThread %u (API)\n"
        " %%Tot   %%Par  Cycles     CPE        NumEvent   CPE2       NumEvent2  Bucket\n"
        "100.00 100.00 %" G_GINT64_FORMAT " 1 %" G_GINT64_FORMAT " 0 0 Draw\n",
        i, G_MAXINT64, G_MAXINT64);
  pv_test_write_scratch ("report", text->str, text->len);

  report = pv_test_cli_run_stats ("report --tick-rate 1");
  assert_number (report, "names/Draw/count", G_MAXINT64);
  assert_number (report, "names/Draw/total_ns", G_MAXINT64);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/overflow/ages", test_ages);
  g_test_add_func ("/overflow/folded-calls", test_folded_calls);
  g_test_add_func ("/overflow/aggregates", test_aggregates);
  return g_test_run ();
}
