#include <glib-unix.h>

#include "formats/pv-import.h"
#include "model/pv-error.h"
#include "support/pv-scratch.h"

#define EVENT "{\"ph\":\"X\",\"name\":\"a\",\"ts\":1,\"dur\":2},"
#define TRACE "[" EVENT EVENT "{}]"

static char *
write_file (const void *bytes, gsize length)
{
  char *path = pv_test_dup_scratch_path ("capture");

  g_assert_true (g_file_set_contents (path, bytes, (gssize) length, NULL));
  return path;
}

static PvSnapshot *
import_file (const void *bytes, gsize length, const PvImportOptions *options, GError **error)
{
  g_autofree char *path = write_file (bytes, length);

  return pv_import ((const char *[]){ path, NULL }, options, error);
}

static PvSnapshot *
import_pipe (const void *bytes, gsize length)
{
  int fds[2];

  g_assert_true (g_unix_open_pipe (fds, 0, NULL));
  g_assert_cmpint (write (fds[1], bytes, length), ==, length);
  g_assert_cmpint (dup2 (fds[0], STDIN_FILENO), ==, STDIN_FILENO);
  close (fds[0]);
  close (fds[1]);
  return pv_import ((const char *[]){ "-", NULL }, NULL, NULL);
}

static void
append_gzip (GString *out, const void *bytes, gsize length)
{
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  char buffer[4096];
  gsize n_read;
  gsize n_written;

  g_assert_cmpint (g_converter_convert (G_CONVERTER (gzip), bytes, length, buffer, sizeof buffer,
                                        G_CONVERTER_INPUT_AT_END, &n_read, &n_written, NULL),
                   ==, G_CONVERTER_FINISHED);
  g_string_append_len (out, buffer, (gssize) n_written);
}

/* Takes SNAPSHOT over. */
static void
assert_zones (PvSnapshot *snapshot, guint64 n_zones, guint64 n_cut_off)
{
  g_assert_nonnull (snapshot);
  g_assert_cmpstr (pv_snapshot_get_property (snapshot, PV_PROPERTY_FORMAT), ==, "trace-event");
  g_assert_cmpuint (pv_snapshot_count_zones (snapshot), ==, n_zones);
  g_assert_cmpuint (pv_snapshot_count_irregular (snapshot, PV_IRREGULAR_CUT_OFF), ==, n_cut_off);
  pv_snapshot_unref (snapshot);
}

static void
assert_opens_every_way (const void *bytes, gsize length)
{
  g_autoptr (GString) gzip = g_string_new (NULL);

  /* As two members, which is what appending to a .gz file makes. */
  append_gzip (gzip, bytes, length / 2);
  append_gzip (gzip, (const char *) bytes + length / 2, length - length / 2);
  assert_zones (import_file (bytes, length, NULL, NULL), 2, 0);
  assert_zones (import_pipe (bytes, length), 2, 0);
  assert_zones (import_file (gzip->str, gzip->len, NULL, NULL), 2, 0);
  assert_zones (import_pipe (gzip->str, gzip->len), 2, 0);
}

static void
test_json (void)
{
  assert_opens_every_way (TRACE, strlen (TRACE));
}

static void
test_pvcap (void)
{
  g_autoptr (PvSnapshot) snapshot = import_file (TRACE, strlen (TRACE), NULL, NULL);
  g_autofree char *path = write_file ("", 0);
  g_autofree char *bytes = NULL;
  gsize length;

  g_assert_true (pv_pvcap_save (snapshot, path, NULL, NULL, NULL, NULL));
  g_assert_true (g_file_get_contents (path, &bytes, &length, NULL));
  assert_opens_every_way (bytes, length);
}

static void
test_cut_gzip (void)
{
  static const char *const texts[] = { "[" EVENT, "[" EVENT "{\"ph" };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GString) gzip = g_string_new (NULL);

      append_gzip (gzip, texts[i], strlen (texts[i]));
      assert_zones (import_file (gzip->str, gzip->len - 8, NULL, NULL), 1, 1);
    }
}

static void
assert_refused (const char *text, PvError code, const char *message_part)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (import_file (text, strlen (text), NULL, &error));
  g_assert_error (error, PV_ERROR, (int) code);
  g_assert_true (g_str_has_prefix (error->message, pv_test_get_scratch_folder ()));
  g_assert_true (strstr (error->message, message_part) != NULL);
}

static void
assert_cannot_open (const char *const *paths, GIOErrorEnum code)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (pv_import (paths, NULL, &error));
  g_assert_error (error, G_IO_ERROR, (int) code);
}

static void
test_errors (void)
{
  assert_refused ("", PV_ERROR_EMPTY, "capture: The file is empty");
  assert_refused ("[section]", PV_ERROR_UNKNOWN_FORMAT, "that Profviewer reads");
  assert_refused ("\x1F\x8Bnot gzip at all", PV_ERROR_INVALID, "is damaged");
  assert_refused ("\x1F\x8B", PV_ERROR_INVALID, "is cut off");
  assert_cannot_open ((const char *[]){ "no-such-file", NULL }, G_IO_ERROR_NOT_FOUND);
  assert_cannot_open ((const char *[]){ ".", NULL }, G_IO_ERROR_IS_DIRECTORY);
  assert_cannot_open ((const char *[]){ "no-such-file", "b", NULL }, G_IO_ERROR_NOT_FOUND);
}

typedef struct
{
  double fraction;
  double cancel_at;
  GCancellable *cancellable;
} Progress;

static void
on_progress (double fraction, gpointer data)
{
  Progress *progress = data;

  g_assert_cmpfloat (fraction, >, progress->fraction);
  g_assert_cmpfloat (fraction, <=, 1);
  progress->fraction = fraction;
  if (fraction > progress->cancel_at)
    g_cancellable_cancel (progress->cancellable);
}

static void
test_progress_and_cancel (void)
{
  g_autoptr (GString) trace = g_string_new ("[");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  Progress progress = { 0, 1, cancellable };
  PvImportOptions options = { .progress = on_progress,
                              .progress_data = &progress,
                              .cancellable = cancellable };

  for (int i = 0; i < 70000; i++)
    g_string_append_printf (trace, "{\"ph\":\"X\",\"ts\":%d,\"dur\":1},", i);
  assert_zones (import_file (trace->str, trace->len, &options, NULL), 70000, 0);
  g_assert_cmpfloat (progress.fraction, >, 0.9);

  progress = (Progress){ 0, 0.2, cancellable };
  g_assert_null (import_file (trace->str, trace->len, &options, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpfloat (progress.fraction, <, 0.3);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/import/json", test_json);
  g_test_add_func ("/import/pvcap", test_pvcap);
  g_test_add_func ("/import/cut-gzip", test_cut_gzip);
  g_test_add_func ("/import/errors", test_errors);
  g_test_add_func ("/import/progress-and-cancel", test_progress_and_cancel);
  return g_test_run ();
}
