/* Every command and format, on names that could be taken for something else. */
#include "support/pv-awkward-capture.h"
#include "support/pv-cli-runner.h"
#include "support/pv-scratch.h"

/* The shell gets the files' names from the environment, so that it takes them as they are. */
#define BEFORE " \"$BEFORE\""
#define AFTER " \"$AFTER\""

#define EACH_NAME(name)                                                                            \
  for (const PvTestName *name = pv_test_names; (name) < pv_test_names + PV_TEST_N_NAMES; (name)++)

typedef struct
{
  const char *arguments;
  gboolean lists_all; /* or only the causes of hitches */
} Report;

static char *
run (const char *arguments, const char *format)
{
  g_autofree char *line =
      g_strconcat (arguments, format != NULL ? " --format " : NULL, format, NULL);
  g_autoptr (PvTestCliResult) result = pv_test_cli_run (line);

  g_assert_cmpint (result->status, ==, 0);
  pv_test_assert_harmless (result->out);
  pv_test_assert_harmless (result->err);
  return g_steal_pointer (&result->out);
}

static gboolean
is_listed (const Report *report, const PvTestName *name)
{
  return report->lists_all || name == &pv_test_names[PV_TEST_ARABIC];
}

static GHashTable *
new_set (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

static void
assert_contains (GHashTable *set, const char *text)
{
  if (!g_hash_table_contains (set, text))
    g_error ("“%s” did not come back", text);
}

static void
collect_strings (JsonNode *node, GHashTable *strings) /* NOLINT(misc-no-recursion) */
{
  g_autoptr (GList) children = NULL;

  if (JSON_NODE_HOLDS_OBJECT (node))
    {
      g_autoptr (GList) keys = json_object_get_members (json_node_get_object (node));

      for (GList *key = keys; key != NULL; key = key->next)
        g_hash_table_add (strings, g_strdup (key->data));
      children = json_object_get_values (json_node_get_object (node));
    }
  else if (JSON_NODE_HOLDS_ARRAY (node))
    children = json_array_get_elements (json_node_get_array (node));
  else if (json_node_get_value_type (node) == G_TYPE_STRING)
    g_hash_table_add (strings, json_node_dup_string (node));
  for (GList *child = children; child != NULL; child = child->next)
    collect_strings (child->data, strings);
}

static void
check_json (const Report *report, const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonNode) root = json_from_string (text, &error);
  g_autoptr (GHashTable) strings = new_set ();

  g_assert_no_error (error);
  collect_strings (root, strings);
  EACH_NAME (name)
  if (is_listed (report, name))
    assert_contains (strings, name->exact);
}

/* Returns the number of cells. */
static guint
read_csv_row (const char *p, GHashTable *cells)
{
  for (guint n_cells = 1;; n_cells++, p++)
    {
      GString *cell = g_string_new (NULL);
      gboolean is_quoted = *p == '"';

      for (p += is_quoted; is_quoted ? *p != '"' || *++p == '"' : *p != ',' && *p != '\0'; p++)
        {
          g_assert_true (*p != '\0' && (is_quoted || *p != '"'));
          g_string_append_c (cell, *p);
        }
      g_assert_cmpint (cell->str[0], !=, '=');
      g_hash_table_add (cells, g_string_free (cell, FALSE));
      if (*p == '\0')
        return n_cells;
      g_assert_cmpint (*p, ==, ',');
    }
}

static void
check_csv (const Report *report, char *text)
{
  g_auto (GStrv) rows = g_strsplit (g_strchomp (text), "\n", -1);
  g_autoptr (GHashTable) cells = new_set ();
  guint n_columns = read_csv_row (rows[0], cells);

  for (gsize i = 1; rows[i] != NULL; i++)
    g_assert_cmpuint (read_csv_row (rows[i], cells), ==, n_columns);
  EACH_NAME (name)
  if (is_listed (report, name))
    assert_contains (cells, name->cell);
}

/* What a reader sees. The only markup is the report's own, and a table's rows are equally long. */
static char *
render_markdown (const char *source)
{
  g_autoptr (GRegex) own =
      g_regex_new ("^(</?details( open)?>|<summary>[\\w (),]+</summary>|\\*\\*[\\w ]+\\.\\*\\*)",
                   G_REGEX_MULTILINE, 0, NULL);
  g_autofree char *text = g_regex_replace_literal (own, source, -1, 0, "", 0, NULL);
  GString *seen = g_string_new (NULL);
  guint n_bars = 0;
  guint n_bars_above = 0;

  for (const char *p = text; *p != '\0'; p++)
    {
      if (*p == '\\' && g_ascii_ispunct (p[1]))
        p++;
      else if (*p == '\n')
        {
          g_assert_true (n_bars == n_bars_above || n_bars == 0 || n_bars_above == 0);
          n_bars_above = n_bars;
          n_bars = 0;
        }
      else
        {
          g_assert_null (strchr ("<>*`[]&", *p));
          g_assert_false (g_str_has_prefix (p, "://"));
          n_bars += *p == '|';
        }
      g_string_append_c (seen, *p);
    }
  return g_string_free (seen, FALSE);
}

/* Also, no right-to-left letter touches a figure without a mark between them. */
static void
check_shown (const Report *report, const char *text)
{
  EACH_NAME (name)
  if (is_listed (report, name) && strstr (text, name->shown) == NULL)
    g_error ("“%s” is not in:\n%s", name->shown, text);
  g_assert_false (g_regex_match_simple ("(ציור|رسم)(?!\u200e)", text, 0, 0));
}

static void
test_report (gconstpointer data)
{
  const Report *report = data;
  g_autofree char *json = run (report->arguments, "json");
  g_autofree char *csv = run (report->arguments, "csv");
  g_autofree char *table = run (report->arguments, "table");
  g_autofree char *markdown = run (report->arguments, "markdown");
  g_autofree char *seen = render_markdown (markdown);

  check_json (report, json);
  check_csv (report, csv);
  check_shown (report, table);
  check_shown (report, seen);
}

static char *
write_and_read (const char *command, const char *name)
{
  g_autofree char *line = g_strconcat (command, " -o ", name, NULL);
  g_autofree char *path = pv_test_dup_scratch_path (name);
  char *text;

  g_free (run (line, NULL));
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

static void
test_trace (void)
{
  const Report all = { .lists_all = TRUE };
  g_autofree char *trace = write_and_read ("convert" BEFORE, "out.json");
  g_autofree char *again = run ("stats out.json", "json");

  check_json (&all, trace);
  check_json (&all, again);
}

static void
test_folded (void)
{
  g_autofree char *text = write_and_read ("convert" BEFORE, "out.folded");
  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", -1);

  pv_test_assert_harmless (text);
  /* Each name on the first thread, and all but one on a thread of their own. */
  g_assert_cmpuint (g_strv_length (lines), ==, 2 * PV_TEST_N_NAMES + 1);
  for (gsize i = 0; lines[i] != NULL; i++)
    g_assert_true (g_regex_match_simple ("^[^;]+;(ציור;)?[^;]+ [0-9]+$", lines[i], 0, 0));
}

static void
refuse_text (GMarkupParseContext *context G_GNUC_UNUSED, const char *text, gsize length,
             gpointer data G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
  for (gsize i = 0; i < length; i++)
    g_assert_true (g_ascii_isspace (text[i]));
}

/* Letters are outlines, so no name reaches the document. */
static void
test_svg (void)
{
  static const GMarkupParser parser = { .text = refuse_text };
  g_autofree char *svg = write_and_read ("render --frames 1:2" BEFORE, "out.svg");
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&parser, 0, NULL, NULL);

  pv_test_assert_harmless (svg);
  g_assert_true (g_markup_parse_context_parse (context, svg, -1, NULL));
  g_assert_true (g_markup_parse_context_end_parse (context, NULL));
  g_assert_nonnull (strstr (svg, "glyph"));
  g_assert_null (strstr (svg, "<b>"));
}

static void
test_errors (void)
{
  static const char *const cases[][2] = {
    { "stats" BEFORE ".gone", PV_TEST_FILE_STEM_SHOWN },
    { "stats" AFTER ".gone", PV_TEST_LATIN_STEM_SHOWN },
    { "compare" BEFORE AFTER ".gone", PV_TEST_LATIN_STEM_SHOWN },
    { "convert" AFTER " -o" BEFORE "/x.json", PV_TEST_FILE_STEM_SHOWN },
    { "render" AFTER " -o" BEFORE "/x.png", PV_TEST_FILE_STEM_SHOWN },
    { "record -o x.pvcap" BEFORE, PV_TEST_FILE_STEM_SHOWN },
    { "stats" AFTER " --frame-marker" BEFORE, PV_TEST_FILE_STEM_SHOWN },
    { "stats" AFTER " --format" BEFORE, PV_TEST_FILE_STEM_SHOWN },
    { "stats" AFTER " --thread nobody", "\\x1b[2J" },
    { BEFORE, PV_TEST_FILE_STEM_SHOWN },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (PvTestCliResult) result = pv_test_cli_run (cases[i][0]);

      g_assert_cmpint (result->status, ==, 2);
      pv_test_assert_harmless (result->err);
      g_assert_nonnull (strstr (result->err, cases[i][1]));
      g_assert_false (g_regex_match_simple ("\n(?!profviewer-cli: |$)", result->err, 0, 0));
    }
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *path;
    Report report;
  } reports[] = {
    { "/awkward-names/stats", { "stats" BEFORE, TRUE } },
    { "/awkward-names/tree", { "tree" AFTER, TRUE } },
    { "/awkward-names/hitches", { "hitches" BEFORE, FALSE } },
    { "/awkward-names/compare", { "compare" BEFORE AFTER, FALSE } },
  };

  /* Before any thread starts. */
  g_setenv ("BEFORE", PV_TEST_FILE_STEM ".pvcap", TRUE);
  g_setenv ("AFTER", PV_TEST_LATIN_STEM ".pvcap", TRUE);
  g_test_init (&argc, &argv, NULL);
  g_free (pv_test_write_awkward_capture (PV_TEST_FILE_STEM ".pvcap", 500));
  g_free (pv_test_write_awkward_capture (PV_TEST_LATIN_STEM ".pvcap", 3000));

  for (gsize i = 0; i < G_N_ELEMENTS (reports); i++)
    g_test_add_data_func (reports[i].path, &reports[i].report, test_report);
  g_test_add_func ("/awkward-names/trace", test_trace);
  g_test_add_func ("/awkward-names/folded", test_folded);
  g_test_add_func ("/awkward-names/svg", test_svg);
  g_test_add_func ("/awkward-names/errors", test_errors);
  return g_test_run ();
}
