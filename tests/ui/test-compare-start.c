/* The ways into a comparison, as a user takes them. */
#include "pv-test-window.h"
#include "ui/compare/pv-compare-dialog.h"
#include "ui/origins/pv-file-origin.h"
#include "ui/origins/pv-live-origin.h"

#define DIALOG_TITLE "Compare Captures"
#define N_FRAMES 200
#define QUICK_US 1000
#define SLOW_US 2000

/* Each frame is one zone of work, which takes EARLY_US in the first half and LATE_US after it. */
static char *
write_run (const char *name, int early_us, int late_us)
{
  char *path = g_build_filename (g_get_home_dir (), name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GString) text = g_string_new ("");

  for (int frame = 0, time_us = 0; frame < N_FRAMES; frame++)
    {
      int length_us = frame < N_FRAMES / 2 ? early_us : late_us;

      g_string_append_printf (
          text, "%c{\"name\":\"Frame\",\"ph\":\"X\",\"ts\":%d,\"dur\":%d,\"pid\":1,\"tid\":1}",
          frame == 0 ? '[' : ',', time_us, length_us);
      time_us += length_us;
    }
  g_string_append_c (text, ']');
  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  g_assert_true (g_file_set_contents (path, text->str, -1, NULL));
  return path;
}

static PvOrigin *
open_run (const char *name, int early_us, int late_us)
{
  g_autofree char *path = write_run (name, early_us, late_us);

  return pv_file_origin_new (path);
}

static PvDocument *
show_origin (PvWindow *window, PvOrigin *origin)
{
  pv_window_take_origin (window, origin);
  PV_WAIT_UNTIL (pv_document_get_snapshot (pv_origin_get_document (origin)) != NULL);
  return pv_origin_get_document (origin);
}

static PvPairing *
get_pairing (PvWindow *window)
{
  PvCompareTab *tab = pv_window_get_compare_tab (window);

  return tab != NULL ? pv_compare_tab_get_pairing (tab) : NULL;
}

static const PvCompareSummary *
wait_for_summary (PvWindow *window)
{
  PV_WAIT_UNTIL (get_pairing (window) != NULL && !pv_pairing_is_working (get_pairing (window)));
  g_assert_null (pv_pairing_get_error (get_pairing (window)));
  return pv_comparison_get_summary (pv_pairing_get_comparison (get_pairing (window)));
}

static void
assert_frames_doubled (PvWindow *window, const char *title)
{
  const PvCompareSummary *summary = wait_for_summary (window);

  g_assert_cmpint (summary->frame.amount[PV_SIDE_BEFORE], ==, (gint64) QUICK_US * 1000);
  g_assert_cmpint (summary->frame.amount[PV_SIDE_AFTER], ==, (gint64) SLOW_US * 1000);
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==, title);
}

static void
accept_defaults (PvWindow *window)
{
  pv_test_press ("ctrl+k");
  pv_test_wait_for_dialog (DIALOG_TITLE);
  pv_test_press ("Return");
  PV_WAIT_UNTIL (get_pairing (window) != NULL);
  pv_test_focus (window);
}

static gboolean
is_enabled (PvWindow *window, const char *action)
{
  return g_action_group_get_action_enabled (G_ACTION_GROUP (window), action);
}

static void
test_two_tabs (void)
{
  PvWindow *window = pv_test_window_new ();

  show_origin (window, open_run ("old/run", QUICK_US, QUICK_US));
  show_origin (window, open_run ("new/run", SLOW_US, SLOW_US));
  accept_defaults (window);
  assert_frames_doubled (window, "run (old) ↔ run (new)");
  g_assert_false (is_enabled (window, "save"));
  g_assert_false (is_enabled (window, "update-comparison"));
  g_assert_null (pv_test_find_text (window, "Update"));

  pv_pairing_swap (get_pairing (window));
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==, "run (new) ↔ run (old)");

  pv_test_press ("ctrl+w");
  PV_WAIT_UNTIL (pv_window_get_capture_tab (window) != NULL);
  g_assert_true (is_enabled (window, "save"));
  gtk_window_destroy (GTK_WINDOW (window));
}

static void
test_parts_of_one_capture (void)
{
  PvWindow *window = pv_test_window_new ();
  PvDocument *document = show_origin (window, open_run ("run", QUICK_US, SLOW_US));
  PvSnapshot *snapshot = pv_document_get_snapshot (document);
  PvRange range = { pv_snapshot_get_frame (snapshot, 100).start_ns,
                    pv_snapshot_get_frame (snapshot, 149).end_ns };

  accept_defaults (window);
  assert_frames_doubled (window, "run ↔ run");
  g_assert_nonnull (pv_test_find_text (window, "frames 0–99 ↔ frames 100–199"));
  pv_test_press ("ctrl+w");
  PV_WAIT_UNTIL (pv_window_get_capture_tab (window) != NULL);

  pv_document_set_selected_range (document, &range);
  accept_defaults (window);
  assert_frames_doubled (window, "run ↔ run");
  g_assert_nonnull (pv_test_find_text (window, "frames 0–99 ↔ frames 100–149"));
  gtk_window_destroy (GTK_WINDOW (window));
}

static void
test_origins (void)
{
  PvWindow *window = pv_test_window_new ();

  pv_window_take_origins_to_compare (window, open_run ("a", QUICK_US, QUICK_US),
                                     open_run ("b", SLOW_US, SLOW_US));
  assert_frames_doubled (window, "a ↔ b");

  pv_window_take_origins_to_compare (window, open_run ("a", QUICK_US, QUICK_US),
                                     pv_file_origin_new ("<missing>"));
  PV_WAIT_UNTIL (pv_test_find_text (window, "Could Not Compare") != NULL);
  g_assert_nonnull (pv_test_find_text (window, "After: <missing>\nCould Not Open the File"));
  gtk_window_destroy (GTK_WINDOW (window));
}

static void
test_live (void)
{
  PvWindow *window = pv_test_window_new ();
  PvOrigin *demo = pv_live_origin_new_for_demo ();
  PvDocument *received = pv_origin_get_document (demo);
  guint64 n_frames;

  pv_window_take_origins_to_compare (window, open_run ("a", QUICK_US, QUICK_US), demo);
  pv_test_click_text (window, "Compare Now");
  n_frames = wait_for_summary (window)->n_frames[PV_SIDE_AFTER];

  PV_WAIT_UNTIL (pv_snapshot_get_n_frames (pv_document_get_newest_snapshot (received))
                 > n_frames + 10);
  pv_test_click_text (window, "Update");
  PV_WAIT_UNTIL (wait_for_summary (window)->n_frames[PV_SIDE_AFTER] > n_frames + 10);
  gtk_window_destroy (GTK_WINDOW (window));
}

static void
choose_file (GtkWindow *dialog, PvSide side, const char *path)
{
  PvSidePicker *picker = pv_compare_dialog_get_picker (PV_COMPARE_DIALOG (dialog), side);

  pv_test_click_text (picker, "Choose a File…");
  pv_test_choose_file (
      side == PV_SIDE_BEFORE ? "Choose the Capture Before" : "Choose the Capture After", path);
  PV_WAIT_UNTIL (pv_side_picker_get_snapshot (picker) != NULL);
  pv_test_focus (dialog);
}

static void
test_files_from_start_page (void)
{
  PvWindow *window = pv_test_window_new ();
  g_autofree char *before = write_run ("before", QUICK_US, QUICK_US);
  g_autofree char *after = write_run ("after", SLOW_US, SLOW_US);
  GtkWindow *dialog;

  pv_test_end_leak_checking ();
  pv_test_click_text (window, "Compare Two…");
  dialog = pv_test_wait_for_dialog (DIALOG_TITLE);
  g_assert_false (gtk_widget_get_sensitive (gtk_window_get_default_widget (dialog)));
  choose_file (dialog, PV_SIDE_BEFORE, before);
  choose_file (dialog, PV_SIDE_AFTER, after);
  pv_test_click_text (gtk_window_get_default_widget (dialog), "Compare");
  assert_frames_doubled (window, "before ↔ after");
  gtk_window_destroy (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  pv_test_app_init (&argc, &argv);
  g_test_add_func ("/compare-start/two-tabs", test_two_tabs);
  g_test_add_func ("/compare-start/parts-of-one-capture", test_parts_of_one_capture);
  g_test_add_func ("/compare-start/origins", test_origins);
  g_test_add_func ("/compare-start/live", test_live);
  g_test_add_func ("/compare-start/files-from-start-page", test_files_from_start_page);
  return pv_test_app_run ();
}
