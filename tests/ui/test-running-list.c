/* A real program appears on the start page, connects with a click, and goes when it is killed. */
#include "live/pv-announcements.h"
#include "ui/pv-test-window.h"
#include "ui/start/pv-running-list.h"

static guint
count_announcements (void)
{
  g_autoptr (GArray) programs = pv_announcements_list ();

  return programs->len;
}

static void
test_lists_and_connects (void)
{
  PvWindow *window = pv_test_window_new ();
  PvWindow *onlooker;
  g_autoptr (GSubprocess) demo = NULL;
  g_autofree char *pid = NULL;
  PvCaptureTab *tab = NULL;

  g_assert_null (pv_test_find_type (window, PV_TYPE_RUNNING_LIST));
  demo = g_subprocess_new (
      G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_SILENCE, NULL,
      g_test_get_filename (G_TEST_BUILT, "..", "src", "demo", "profviewer-demo", NULL),
      "--announce", NULL);
  pid = g_strdup_printf ("Process %s ", g_subprocess_get_identifier (demo));
  pv_test_click_text (window, pid);
  PV_WAIT_UNTIL ((tab = pv_window_get_capture_tab (window)) != NULL);
  PV_WAIT_UNTIL (pv_document_get_snapshot (pv_capture_tab_get_document (tab)) != NULL);
  g_assert_cmpuint (count_announcements (), ==, 1);

  onlooker = pv_test_window_new ();
  g_assert_nonnull (pv_test_find_text (onlooker, pid));
  g_subprocess_force_exit (demo);
  PV_WAIT_UNTIL (pv_test_find_type (onlooker, PV_TYPE_RUNNING_LIST) == NULL);

  gtk_window_destroy (GTK_WINDOW (onlooker));
  gtk_window_destroy (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  pv_test_app_init (&argc, &argv);
  g_test_add_func ("/running-list/lists-and-connects", test_lists_and_connects);
  return pv_test_app_run ();
}
