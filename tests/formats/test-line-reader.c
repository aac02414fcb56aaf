#include "formats/pv-line-reader.h"
#include "model/pv-error.h"

static gboolean
append_line (gpointer lines, const PvLine *line, G_GNUC_UNUSED GError **error)
{
  g_string_append_printf (lines, "%s%s", line->text, line->has_end ? "\n" : "");
  return TRUE;
}

static void
test_against_replacing (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint round = 0; round < 2000; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (GString) lines = g_string_new (NULL);
      g_autoptr (PvLineReader) reader = pv_line_reader_new (append_line, lines);

      while (g_rand_int_range (rand, 0, 20) > 0)
        g_string_append_c (text, "ab\r\n"[g_rand_int_range (rand, 0, 4)]);
      for (gsize at = 0, piece; at < text->len; at += piece)
        {
          piece = g_rand_int_range (rand, 1, (gint32) (text->len - at) + 1);
          g_assert_true (
              pv_line_reader_feed (reader, (const guint8 *) text->str + at, piece, NULL));
        }
      g_assert_true (pv_line_reader_finish (reader, NULL));

      g_string_replace (text, "\r\n", "\n", 0);
      g_string_replace (text, "\r", "\n", 0);
      g_assert_cmpstr (lines->str, ==, text->str);
    }
}

static void
test_limit (void)
{
  g_autofree char *text = g_strnfill (PV_MAX_LINE_BYTES + 1, 'x');
  g_autoptr (PvLineReader) reader = pv_line_reader_new (append_line, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_false (
      pv_line_reader_feed (reader, (const guint8 *) text, PV_MAX_LINE_BYTES + 1, &error));
  g_assert_error (error, PV_ERROR, PV_ERROR_LIMIT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/line-reader/against-replacing", test_against_replacing);
  g_test_add_func ("/line-reader/limit", test_limit);
  return g_test_run ();
}
