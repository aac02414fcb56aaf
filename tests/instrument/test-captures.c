/* The files that a running program asks for. */

#include "instrument/pvi-scan.h"
#include "profviewer.h"

#include <glib/gstdio.h>

/* "(" and ")" for zones, "|" for a frame mark, "." for the goodbye. */
static char *
outline_file (const char *path)
{
  GString *outline = g_string_new (NULL);
  g_autofree char *bytes = NULL;
  PvWireReader stream;
  gsize size;

  g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
  stream = pv_wire_reader ((const uint8_t *) bytes, size);
  stream.next += MIN (size, PV_WIRE_STREAM_HEADER_SIZE);
  for (PviRecord record; pvi_scan_record (&stream, &record);)
    if (record.kind == PV_WIRE_RECORD_GOODBYE)
      g_string_append_c (outline, '.');
    else if (record.kind == PV_WIRE_RECORD_EVENTS && pv_wire_read_varint (&record.payload) != 0)
      for (PviEvent event = { .time_ns = pvi_scan_time (&record.payload) };
           pvi_scan_event (&record.payload, &event);)
        g_string_append_c (outline, ")(|"[event.tag]);
  return g_string_free (outline, FALSE);
}

static void
await_outline (const char *path, const char *expected)
{
  g_autofree char *outline = outline_file (path);

  for (guint i = 0;
       i < 2000 && !g_str_has_suffix (outline, ".") && !g_str_equal (outline, expected); i++)
    {
      g_usleep (5000);
      g_free (outline);
      outline = outline_file (path);
    }
  g_assert_cmpstr (outline, ==, expected);
}

static void
run_frame (guint n_zones)
{
  for (guint i = 0; i < n_zones; i++)
    {
      PV_ZONE ("Work");
    }
  PV_FRAME ();
}

static void
test_files (void)
{
  g_autofree char *dir = g_dir_make_tmp ("captures-XXXXXX", NULL);
  ProfviewerOptions options = { .size = sizeof options, .listen = "off", .output = "all" };

  g_assert_cmpint (g_chdir (dir), ==, 0);
  g_assert_cmpint (profviewer_capture_frame ("frame"), ==, -ENOTCONN);
  g_assert_cmpint (profviewer_start (&options), ==, 0);
  g_assert_cmpint (profviewer_capture_frame ("missing/frame"), ==, -ENOENT);
  g_assert_cmpint (profviewer_capture_end (), ==, -EINVAL);

  PV_ZONE_BEGIN ("Main");
  run_frame (1);
  g_assert_cmpint (profviewer_capture_frame ("frame"), ==, 0);
  run_frame (1);
  run_frame (2);
  g_assert_cmpint (profviewer_capture_begin ("span"), ==, 0);
  run_frame (3);
  g_assert_cmpint (profviewer_capture_begin ("other"), ==, -EALREADY);
  g_assert_cmpint (profviewer_capture_end (), ==, 0);
  run_frame (1);

  await_outline ("frame", "(|()()|.");
  await_outline ("span", "(()()()|.");
  await_outline ("all", "(()|()|()()|()()()|()|");

  g_assert_cmpint (profviewer_capture_begin ("span"), ==, 0);
  PV_ZONE_END ();
  profviewer_stop ();
  await_outline ("span", "().");
  await_outline ("all", "(()|()|()()|()()()|()|).");

  g_unlink ("frame");
  g_unlink ("span");
  g_unlink ("all");
  g_assert_cmpint (g_rmdir (dir), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/captures/files", test_files);
  return g_test_run ();
}
