/* Reports that hold only sums, through the real executable. */
#include "support/pv-cli-runner.h"
#include "support/pv-scratch.h"

#define assert_number(report, path, value)                                                         \
  g_assert_cmpint (pv_test_cli_get_number (report, path), ==, value)

#define HEADING " %Tot   %Par  Cycles     CPE        NumEvent   CPE2       NumEvent2  Bucket\n"

static const char buckets[] =
    "\nThread 0 (API)\n" HEADING
    "100.00 100.00 3000000    750000     4          0          0          Draw\n"
    " 33.33  33.33 1000000    500000     2          0          0          |-> Wait\n"
    "  0.00   0.00 0          0          77         0          0          |-> Culled\n"
    "\n\nThread 7 (WORKER)\n" HEADING
    "100.00 100.00 500        0          0          0          0          Idle\n"
    "120.00 120.00 600        600        1          0          0          |-> Wait\n\n";

static void
write_report (const char *text)
{
  g_autofree char *path = pv_test_dup_scratch_path ("report.txt");

  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

static JsonArray *
get_paths (JsonNode *report)
{
  return json_object_get_array_member (json_node_get_object (report), "paths");
}

static void
test_names (void)
{
  g_autoptr (JsonNode) report = NULL;

  write_report (buckets);
  report = pv_test_cli_run_stats ("report.txt");
  assert_number (report, "threads", 2);
  assert_number (report, "zones", 0);
  assert_number (report, "duration_ns", -1);
  assert_number (report, "names/Draw/self_cycles", 2000000);
  assert_number (report, "names/Draw/mean_cycles", 750000);
  assert_number (report, "names/Draw/total_ns", -1);
  assert_number (report, "names/Draw/max_cycles", -1);
  assert_number (report, "names/Wait/total_cycles", 1000600);
  assert_number (report, "names/Culled/count", 77);
  assert_number (report, "names/Idle/self_cycles", 0);
  assert_number (report, "names/Idle/mean_cycles", -1);
}

static void
test_paths_of_thread (void)
{
  g_autoptr (JsonNode) report = NULL;
  g_autofree char *last = NULL;

  write_report (buckets);
  report = pv_test_cli_run_stats ("report.txt --thread 7");
  assert_number (report, "threads", 1);
  assert_number (report, "names/Wait/total_cycles", 600);
  g_assert_cmpuint (json_array_get_length (get_paths (report)), ==, 2);
  last = json_to_string (json_array_get_element (get_paths (report), 1), FALSE);
  g_assert_cmpstr (last, ==,
                   "{\"thread\":7,\"thread_name\":\"WORKER\",\"path\":[\"Idle\",\"Wait\"],"
                   "\"count\":1,\"total_cycles\":600,\"self_cycles\":600}");
}

static void
test_tables (void)
{
  g_autoptr (PvTestCliResult) table = NULL;
  g_autoptr (PvTestCliResult) csv = NULL;

  write_report (buckets);
  table = pv_test_cli_run ("stats report.txt");
  g_assert_nonnull (strstr (table->out, "3.00 Mcyc"));
  g_assert_null (strstr (table->out, "Median"));
  g_assert_nonnull (strstr (table->err, "--tick-rate"));
  csv = pv_test_cli_run ("stats report.txt --format csv");
  g_assert_true (g_str_has_prefix (csv->out, "name,group,count,total_cycles,self_cycles,"));
  g_assert_nonnull (strstr (csv->out, "\nDraw,,4,3000000,2000000,,750000,,,,,,\n"));
}

static void
test_clock_rate (void)
{
  g_autoptr (JsonNode) report = NULL;

  write_report (buckets);
  report = pv_test_cli_run_stats ("report.txt --tick-rate 2e9");
  assert_number (report, "ticks_per_second", 2000000000);
  g_assert_false (json_object_get_boolean_member (json_node_get_object (report), "rate_assumed"));
  assert_number (report, "names/Draw/total_ns", 1500000);
  assert_number (report, "names/Draw/total_cycles", -1);
}

static void
test_needs_times (void)
{
  write_report (buckets);
  pv_test_cli_assert_fails ("stats report.txt --frames 1", "“--frames” needs timestamps");
  pv_test_cli_assert_fails ("stats report.txt --from 0", "“--from” needs timestamps");
  pv_test_cli_assert_fails ("stats report.txt --to 1s", "“--to” needs timestamps");
  pv_test_cli_assert_fails ("stats report.txt --frame-marker Draw", "needs timestamps");
  pv_test_cli_assert_fails ("render report.txt -o out.png", "“render” needs timestamps");
}

static void
test_empty (void)
{
  g_autoptr (JsonNode) report = NULL;
  g_autoptr (PvTestCliResult) result = NULL;

  write_report ("[Root]\n");
  report = pv_test_cli_run_stats ("report.txt");
  g_assert_cmpuint (json_array_get_length (get_paths (report)), ==, 0);
  result = pv_test_cli_run ("stats report.txt --tick-rate 5");
  g_assert_nonnull (strstr (result->err, "is empty"));
  g_assert_nonnull (strstr (result->err, "--tick-rate had no effect"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sums/names", test_names);
  g_test_add_func ("/sums/paths-of-thread", test_paths_of_thread);
  g_test_add_func ("/sums/tables", test_tables);
  g_test_add_func ("/sums/clock-rate", test_clock_rate);
  g_test_add_func ("/sums/needs-times", test_needs_times);
  g_test_add_func ("/sums/empty", test_empty);
  return g_test_run ();
}
