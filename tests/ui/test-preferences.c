/* The preferences, from the shortcut to the budgets. */
#include "model/pv-budgets.h"
#include "pv-test-window.h"
#include "ui/preferences/pv-settings.h"

static void
test_budgets (void)
{
  g_autoptr (GSettings) settings = pv_settings_new ();
  PvWindow *window = pv_test_window_new ();
  GtkWindow *dialog;

  g_assert_cmpuint (pv_budgets_get_memory (), ==, PV_DEFAULT_MEMORY_BUDGET);
  g_assert_cmpuint (pv_budgets_get_disk (), ==, PV_DEFAULT_DISK_BUDGET);
  g_settings_set_uint (settings, PV_SETTING_DISK_BUDGET, 1500);
  PV_WAIT_UNTIL (pv_budgets_get_disk () == 1500 * PV_MIB);

  pv_test_press ("ctrl+comma");
  dialog = pv_test_wait_for_dialog ("Preferences");
  PV_WAIT_UNTIL (pv_test_find_text (dialog, "1500 MiB") != NULL);
  pv_test_click_text (dialog, "Memory Budget");
  PV_WAIT_UNTIL (pv_test_find_type (dialog, GTK_TYPE_POPOVER) != NULL);
  pv_test_press ("Home");
  pv_test_press ("Return");
  PV_WAIT_UNTIL (pv_budgets_get_memory () == 512 * PV_MIB);
  g_assert_cmpuint (g_settings_get_uint (settings, PV_SETTING_MEMORY_BUDGET), ==, 512);
  g_assert_cmpuint (pv_budgets_get_disk (), ==, 1500 * PV_MIB);

  gtk_window_destroy (dialog);
  gtk_window_destroy (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  pv_test_app_init (&argc, &argv);
  g_test_add_func ("/preferences/budgets", test_budgets);
  return pv_test_app_run ();
}
