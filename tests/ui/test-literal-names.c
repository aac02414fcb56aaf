/* Every view of a capture whose names could be taken for something else. GTK warns of bad markup
 * and of invalid UTF-8, and warnings are fatal. PV_TEST_PICTURES names a folder for screenshots. */
#include "pv-test-window.h"
#include "support/pv-awkward-capture.h"
#include "support/pv-scratch.h"
#include "timeline/pv-hit.h"
#include "ui/inspector/pv-inspector.h"
#include "ui/origins/pv-file-origin.h"
#include "ui/timeline/pv-lanes-area.h"
#include "ui/widgets/pv-data-table.h"
#include "ui/window/pv-window-private.h"

#define SHOWN(name) (pv_test_names[name].shown)
/* The window's default size. */
#define MAX_WIDTH 1280
#define MAX_HEIGHT 860

static char *before_path;
static char *after_path;

static void
read_text (GString *all, const char *text)
{
  if (text == NULL)
    return;
  pv_test_assert_harmless (text);
  g_string_append_printf (all, "%s\n", text);
}

static void
read_widget (GtkWidget *widget, GString *all) /* NOLINT(misc-no-recursion) */
{
  if (!gtk_widget_get_mapped (widget))
    return;
  read_text (all, gtk_widget_get_tooltip_text (widget));
  if (GTK_IS_LABEL (widget))
    read_text (all, gtk_label_get_text (GTK_LABEL (widget)));
  if (GTK_IS_INSCRIPTION (widget))
    read_text (all, gtk_inscription_get_text (GTK_INSCRIPTION (widget)));
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    read_widget (child, all);
}

/* Checks all the text on the way. Right-to-left names must be closed by a mark. */
static gboolean
shows (gpointer root, const char *text)
{
  g_autoptr (GString) all = g_string_new (NULL);

  read_widget (root, all);
  if (g_regex_match_simple ("(ציור|رسم)(?![\u200e\"])", all->str, 0, 0))
    g_error ("A name can reorder its neighbours in:\n%s", all->str);
  return strstr (all->str, text) != NULL;
}

static void
take_picture (void)
{
  static guint n_taken;
  const char *folder = g_getenv ("PV_TEST_PICTURES");
  g_autofree char *path = NULL;
  gint64 painted_us = g_get_monotonic_time () + G_USEC_PER_SEC / 2;

  if (folder == NULL)
    return;
  PV_WAIT_UNTIL (g_get_monotonic_time () > painted_us);
  path = g_strdup_printf ("%s/%02u.png", folder, n_taken++);
  g_assert_true (g_spawn_sync (NULL, (char *[]){ "import", "-window", "root", path, NULL }, NULL,
                               G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
}

/* Waits for TEXT, and checks that no name has stretched the window or dialog. */
static void
expect (gpointer root, const char *text)
{
  GtkRequisition least;

  g_test_message ("Expecting %s", text);
  PV_WAIT_UNTIL (shows (root, text));
  gtk_widget_get_preferred_size (GTK_WIDGET (gtk_widget_get_root (root)), &least, NULL);
  g_assert_cmpint (least.width, <=, MAX_WIDTH);
  g_assert_cmpint (least.height, <=, MAX_HEIGHT);
  take_picture ();
}

static PvDocument *
open_capture (PvWindow *window)
{
  PvDocument *document;

  pv_window_take_origin (window, pv_file_origin_new (before_path));
  document = pv_capture_tab_get_document (pv_window_get_capture_tab (window));
  PV_WAIT_UNTIL (pv_document_get_snapshot (document) != NULL);
  return document;
}

/* The first call of a name. */
static PvPick
find_zone (PvDocument *document, const char *prefix)
{
  PvSnapshot *snapshot = pv_document_get_snapshot (document);
  PvPick span = { .end_ns = 0 };

  do
    g_assert_true (pv_pick_at (snapshot, 0, 0, span.end_ns + 1, &span));
  while (!g_str_has_prefix (pv_snapshot_get_site (snapshot, span.key)->name, prefix));
  return span;
}

static char *
dup_clipboard (gpointer widget)
{
  GdkContentProvider *content = gdk_clipboard_get_content (gtk_widget_get_clipboard (widget));
  g_auto (GValue) value = G_VALUE_INIT;

  g_value_init (&value, G_TYPE_STRING);
  if (content == NULL || !gdk_content_provider_get_value (content, &value, NULL))
    return NULL;
  return g_value_dup_string (&value);
}

static void
check_copied_table (PvWindow *window)
{
  GtkWidget *table = pv_test_find_type (window, PV_TYPE_DATA_TABLE);
  g_autofree char *text = NULL;

  g_assert_true (gtk_widget_activate_action (table, "table.copy-all", NULL));
  PV_WAIT_UNTIL ((text = dup_clipboard (window)) != NULL);
  for (guint i = 0; i < PV_TEST_N_NAMES; i++)
    {
      g_autofree char *cell = g_strconcat ("\n", pv_test_names[i].cell, "\t", NULL);

      g_assert_nonnull (strstr (text, cell));
    }
  g_assert_null (strstr (text, "\t="));
}

static void
test_pages (void)
{
  static const char *const pages[][2] = {
    { "Call Tree", "<b>a_b</b> &amp;" },
    { "Flame Graph", "Merge" },
    { "Frames", "Median" },
    { "Cores", "\\x1b[2J" },
    { "Hitches", "\u200eرسم\u200e" },
    { "Messages", "one\\r\\ntwo" },
  };
  PvWindow *window = pv_test_window_new ();

  open_capture (window);
  expect (window, SHOWN (PV_TEST_ARABIC));
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==,
                   PV_TEST_FILE_STEM_SHOWN ".pvcap");
  check_copied_table (window);
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      pv_test_click_text (pv_test_find_type (window, GTK_TYPE_STACK_SWITCHER), pages[i][0]);
      expect (window, pages[i][1]);
    }
  gtk_window_destroy (GTK_WINDOW (window));
}

static void
test_inspector (void)
{
  PvWindow *window = pv_test_window_new ();
  PvDocument *document = open_capture (window);
  GtkWidget *inspector;
  PvPick span = find_zone (document, PV_TEST_LONG_NAME);

  pv_document_set_selected_span (document, &span);
  PV_WAIT_UNTIL ((inspector = pv_test_find_type (window, PV_TYPE_INSPECTOR)) != NULL);
  expect (inspector, PV_TEST_LONG_NAME);
  for (guint i = 0; i < PV_TEST_N_NAMES; i++)
    if (i != PV_TEST_ARABIC && i != PV_TEST_QUOTES && i != PV_TEST_MARKDOWN)
      {
        /* A source path is shown from its last slash. */
        g_autofree char *source =
            g_strconcat (i == PV_TEST_MARKUP ? "svg><x" : SHOWN (i), ":12", NULL);

        span = find_zone (document, pv_test_names[i].exact);
        pv_document_set_selected_span (document, &span);
        if (i == PV_TEST_MARKUP || i == PV_TEST_HEBREW)
          expect (inspector, source);
        PV_WAIT_UNTIL (shows (inspector, source) && shows (inspector, SHOWN (i)));
      }
  gtk_window_destroy (GTK_WINDOW (window));
}

static GtkWidget *
find_tooltip (PvWindow *window)
{
  GType type = g_type_from_name ("GtkTooltipWindow");

  return type != 0 ? pv_test_find_type (window, type) : NULL;
}

static void
test_timeline (void)
{
  PvWindow *window = pv_test_window_new ();
  PvDocument *document = open_capture (window);
  PvPick span = find_zone (document, "<b>");
  PvLanesArea *area;
  const PvLayout *layout;
  PvScene scene;
  int y = 0;

  PV_WAIT_UNTIL ((area = pv_test_find_type (window, PV_TYPE_LANES_AREA)) != NULL);
  pv_document_set_visible_range (document, (PvRange){ 0, 12 * span.end_ns });
  for (guint32 thread = 1; thread <= PV_TEST_N_NAMES; thread++)
    pv_arrangement_set_hidden (pv_lanes_area_get_arrangement (area), thread, TRUE);
  pv_lanes_area_rearrange (area, PV_NONE);
  pv_test_click_text (window, "11 hidden");
  layout = pv_lanes_area_get_layout (area);
  g_assert_cmpuint (layout->n_hidden, ==, PV_TEST_N_NAMES);
  expect (window, "Show Hidden Lanes");
  g_assert_true (shows (window, SHOWN (PV_TEST_LINES)));
  pv_test_press ("Escape");
  PV_WAIT_UNTIL (!shows (window, "Show Hidden Lanes"));

  g_assert_true (pv_lanes_area_get_scene (area, &scene));
  for (; y < scene.height; y++)
    {
      PvHit hit = pv_scene_hit (&scene, PV_GUTTER_WIDTH + 20, y);

      if (hit.kind == PV_HIT_SPAN && pv_pick_is_same (&hit.span, &span))
        break;
    }
  g_assert_cmpint (y, <, scene.height);
  pv_test_click_at (area, PV_GUTTER_WIDTH + 20, y + 4);
  pv_test_xdotool ("mousemove_relative", "2", "1", NULL);
  PV_WAIT_UNTIL (find_tooltip (window) != NULL);
  expect (find_tooltip (window), SHOWN (PV_TEST_MARKUP));
  gtk_window_destroy (GTK_WINDOW (window));
}

static void
test_comparison (void)
{
  PvWindow *window = pv_test_window_new ();
  GtkWindow *dialog;

  pv_window_take_origins_to_compare (window, pv_file_origin_new (before_path),
                                     pv_file_origin_new (after_path));
  PV_WAIT_UNTIL (shows (window, "Call Paths"));
  expect (window, SHOWN (PV_TEST_ARABIC));
  g_assert_true (shows (window, PV_TEST_FILE_STEM_SHOWN ".pvcap ↔ " PV_TEST_LATIN_STEM_SHOWN));
  pv_test_click_text (window, "Call Paths");
  expect (window, SHOWN (PV_TEST_HEBREW));
  pv_test_click_text (window, "Flame Graph");
  expect (window, "Widths");

  gtk_widget_activate_action (GTK_WIDGET (window), "win.compare", NULL);
  dialog = pv_test_wait_for_dialog ("Compare Captures");
  expect (dialog, PV_TEST_LATIN_STEM_SHOWN);
  gtk_window_destroy (dialog);
  gtk_window_destroy (GTK_WINDOW (window));
}

static void
test_start_and_failure (void)
{
  g_autofree char *gone = g_strconcat (before_path, ".gone", NULL);
  PvWindow *window = pv_test_window_new ();

  expect (window, PV_TEST_FILE_STEM_SHOWN);
  pv_test_click_text (window, PV_TEST_LATIN_STEM_SHOWN);
  expect (window, SHOWN (PV_TEST_ARABIC));
  pv_window_take_origin (window, pv_file_origin_new (gone));
  PV_WAIT_UNTIL (shows (window, "No such file"));
  expect (window, "/" PV_TEST_FILE_STEM_SHOWN ".pvcap.gone");
  gtk_window_destroy (GTK_WINDOW (window));
}

static void
test_dialogs (void)
{
  g_autofree char *saved = pv_test_dup_scratch_path ("<u>&%s\033.pvcap");
  PvWindow *window = pv_test_window_new ();
  GtkWindow *dialog;

  open_capture (window);
  pv_test_press ("ctrl+i");
  dialog = pv_test_wait_for_dialog ("Capture Details");
  expect (dialog, SHOWN (PV_TEST_LINES));
  g_assert_true (shows (dialog, PV_TEST_FILE_STEM_SHOWN));
  gtk_window_destroy (dialog);

  pv_window_show_error (window, "Failed", before_path);
  dialog = pv_test_wait_for_dialog ("Failed");
  expect (dialog, PV_TEST_FILE_STEM_SHOWN);
  gtk_window_destroy (dialog);

  pv_test_end_leak_checking ();
  pv_test_focus (window);
  pv_test_press ("ctrl+s");
  pv_test_choose_file ("Save Capture", saved);
  expect (window, "Saved “<u>&%s\\x1b.pvcap”");
  gtk_window_destroy (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  pv_test_app_init (&argc, &argv);
  before_path = pv_test_write_awkward_capture (PV_TEST_FILE_STEM ".pvcap", 500);
  after_path = pv_test_write_awkward_capture (PV_TEST_LATIN_STEM ".pvcap", 3000);

  g_test_add_func ("/literal-names/pages", test_pages);
  g_test_add_func ("/literal-names/inspector", test_inspector);
  g_test_add_func ("/literal-names/timeline", test_timeline);
  g_test_add_func ("/literal-names/comparison", test_comparison);
  /* The comparison has made both files recent. */
  g_test_add_func ("/literal-names/start-and-failure", test_start_and_failure);
  g_test_add_func ("/literal-names/dialogs", test_dialogs);
  return pv_test_app_run ();
}
