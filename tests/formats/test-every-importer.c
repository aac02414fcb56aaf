/* What must hold for each text format, checked on a sample of each. */
#include <langinfo.h>
#include <locale.h>
#include <string.h>

#include "formats/pv-decoder.h"
#include "support/pv-scratch.h"
#include "support/pv-snapshot-dump.h"

#define COMMA_LOCALE "de_DE.UTF-8"

typedef struct
{
  const char *file;
  const char *format;
  const char *line; /* of its dump, so that agreeing on nothing cannot pass */
} Sample;

static const Sample samples[] = {
  { "trace-event.json", "trace-event", "value 2.75" },
  { "o3de.json", "o3de", "property ticks-per-second=" },
  { "o3de-durations.json", "o3de", "aggregate " },
  { "swr.txt", "swr", "aggregate 40 123456789012 " },
  { "blast.txt", "blast", "aggregate " },
  { "ftrace.txt", "ftrace", "site Physics step|" },
  { "trace-cmd.txt", "ftrace", "Audio [mix] 2" },
  { "perf-script.txt", "perf-script", "  1385283022567 1385283060568 key" },
};

static GString *
read_sample (const Sample *sample)
{
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (
      g_test_get_filename (G_TEST_DIST, "data", "samples", sample->file, NULL), &text, NULL, NULL));
  return g_string_new (text);
}

/* Feeds TEXT as FIRST bytes, then pieces of STEP. */
static char *
import (const Sample *sample, const GString *text, gsize first, gsize step, const char *locale)
{
  const guint8 *bytes = (const guint8 *) text->str;
  g_autoptr (PvBuilder) builder = pv_builder_new ();
  g_autoptr (PvDecoder) decoder = NULL;
  g_autoptr (PvSnapshot) snapshot = NULL;
  g_autoptr (GError) error = NULL;
  const PvFormat *format;

  g_assert_nonnull (setlocale (LC_NUMERIC, locale));
  format = pv_format_detect (bytes, text->len);
  g_assert_nonnull (format);
  g_assert_cmpstr (format->id, ==, sample->format);

  decoder = pv_decoder_new (format, builder, NULL);
  for (gsize at = 0, piece = first; at < text->len && error == NULL; at += piece, piece = step)
    pv_decoder_feed (decoder, bytes + at, MIN (piece, text->len - at), &error);
  g_assert_no_error (error);
  pv_decoder_finish (decoder, &error);
  g_assert_no_error (error);
  snapshot = pv_builder_finish (builder);

  setlocale (LC_NUMERIC, "C");
  return pv_test_dump_snapshot (snapshot);
}

static void
assert_imports_as (const char *expected, const Sample *sample, const GString *text, gsize first,
                   gsize step, const char *locale)
{
  g_autofree char *found = import (sample, text, first, step, locale);

  g_assert_cmpstr (found, ==, expected);
}

static void
test_sample (gconstpointer data)
{
  const Sample *sample = data;
  g_autoptr (GString) text = read_sample (sample);
  g_autofree char *expected = import (sample, text, text->len, 1, "C");

  g_assert_nonnull (strstr (expected, sample->line));
  assert_imports_as (expected, sample, text, text->len, 1, COMMA_LOCALE);

  g_string_replace (text, "\n", "\r\n", 0);
  assert_imports_as (expected, sample, text, text->len, 1, "C");
  g_string_prepend (text, "\xEF\xBB\xBF");
  for (gsize step = 1; step < 8; step++)
    assert_imports_as (expected, sample, text, step, step, "C");
  for (gsize cut = 1; cut < text->len; cut += cut < 200 ? 1 : 29)
    assert_imports_as (expected, sample, text, cut, text->len, "C");
}

/* Few systems have the locale installed, so it is compiled for the test. */
static void
make_comma_locale (void)
{
  g_autofree char *path = pv_test_dup_scratch_path (COMMA_LOCALE);
  g_autoptr (GSubprocess) localedef =
      g_subprocess_new (0, NULL, "localedef", "-i", "de_DE", "-f", "UTF-8", path, NULL);

  g_assert_true (g_subprocess_wait_check (localedef, NULL, NULL));
  g_setenv ("LOCPATH", pv_test_get_scratch_folder (), TRUE);
  setlocale (LC_NUMERIC, COMMA_LOCALE);
  g_assert_cmpstr (nl_langinfo (RADIXCHAR), ==, ",");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  make_comma_locale ();
  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      g_autofree char *path = g_strconcat ("/every-importer/", samples[i].file, NULL);

      g_test_add_data_func (path, &samples[i], test_sample);
    }
  return g_test_run ();
}
