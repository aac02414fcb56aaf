#include "live/pv-demo-launcher.h"
#include "pv-live-test.h"

static void
keep_result (G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

static PvDemo *
launch (const char *const *arguments, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;

  pv_demo_launch_async (arguments, NULL, keep_result, &result);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);
  return pv_demo_launch_finish (result, error);
}

static void
test_frames (void)
{
  g_autoptr (PvDemo) demo = launch (NULL, NULL);
  g_autoptr (PvConnection) connection = pv_test_connect (
      pv_demo_get_address (demo)->port, &(PvConnectionOptions){ .limit_frames = 20 });
  PvSnapshot *snapshot = pv_test_wait_for_end (connection, PV_CONNECTION_DISCONNECTED);

  g_assert_cmpuint (pv_snapshot_get_n_frames (snapshot), ==, 20);
  g_assert_cmpuint (pv_snapshot_get_n_threads (snapshot), ==, 4);
  g_assert_cmpuint (pv_test_sum (snapshot, PV_TRACK_ZONES, "Wait for frame").count, >=, 20);
  g_assert_cmpuint (pv_test_sum (snapshot, PV_TRACK_ZONES, "Avoid hills").count, >=, 20 * 12);
  g_assert_cmpfloat (pv_test_sum (snapshot, PV_TRACK_COUNTER, "Neighbours per bird").sum, >, 0);
}

static void
test_ends_with_viewer (void)
{
  PvDemo *demo = launch (NULL, NULL);
  g_autoptr (PvConnection) connection = pv_test_connect (pv_demo_get_address (demo)->port, NULL);

  pv_test_wait_for_zones (connection, 1);
  pv_demo_free (demo);
  pv_test_wait_for_end (connection, PV_CONNECTION_ENDED);
}

static void
test_failure (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (launch ((const char *[]){ "--load=0", NULL }, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_FAILED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/demo-launcher/frames", test_frames);
  g_test_add_func ("/demo-launcher/ends-with-viewer", test_ends_with_viewer);
  g_test_add_func ("/demo-launcher/failure", test_failure);
  return g_test_run ();
}
