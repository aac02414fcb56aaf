/* profviewer-cli tree, through the real executable. */
#include "support/pv-cli-runner.h"
#include "support/pv-scratch.h"

#define HEADING                                                                                    \
  "thread,thread_id,node,parent,depth,name,count,total_ns,self_ns,max_ns,mean_ns,"                 \
  "percent_of_thread,percent_of_parent\n"

static const char game[] =
    "[{'ph':'M','pid':1,'tid':1,'name':'thread_name','args':{'name':'Main'}},"
    "{'ph':'X','pid':1,'tid':1,'name':'Frame','ts':0,'dur':10},"
    "{'ph':'X','pid':1,'tid':1,'name':'Draw','ts':1,'dur':2},"
    "{'ph':'X','pid':1,'tid':1,'name':'Frame','ts':10,'dur':30},"
    "{'ph':'X','pid':1,'tid':1,'name':'Draw','ts':11,'dur':8},"
    "{'ph':'X','pid':1,'tid':1,'name':'Sort','ts':12,'dur':1},"
    "{'ph':'X','pid':1,'tid':2,'name':'=a|\\'b\\\\\\u001b','ts':0,'dur':10}]";

static char *
run_tree (const char *options)
{
  g_autofree char *path = pv_test_dup_scratch_path ("game.json");
  g_autofree char *json = g_strdelimit (g_strdup (game), "'", '"');
  g_autofree char *arguments = g_strconcat ("tree game.json ", options, NULL);
  g_autoptr (PvTestCliResult) result = NULL;

  g_assert_true (g_file_set_contents (path, json, -1, NULL));
  result = pv_test_cli_run (arguments);
  g_test_message ("%s", result->out);
  g_assert_cmpstr (result->err, ==, "");
  g_assert_cmpint (result->status, ==, 0);
  return g_steal_pointer (&result->out);
}

static void
assert_prints (const char *options, const char *expected)
{
  g_autofree char *output = run_tree (options);

  g_assert_cmpstr (output, ==, expected);
}

static void
assert_shows (const char *options, const char *pattern)
{
  g_autofree char *output = run_tree (options);

  g_assert_true (g_regex_match_simple (pattern, output, 0, 0));
}

static void
test_options (void)
{
  assert_prints ("--format csv --thread Main",
                 HEADING "Main,1,1,0,1,Frame,2,40000,30000,30000,20000,100.000,100.000\n"
                         "Main,1,2,1,2,Draw,2,10000,9000,8000,5000,25.000,25.000\n"
                         "Main,1,3,2,3,Sort,1,1000,1000,1000,1000,2.500,10.000\n");
  assert_prints ("--format csv --frames 1 --depth 1",
                 HEADING "Main,1,1,0,1,Frame,1,30000,22000,30000,30000,100.000,100.000\n");
  assert_prints ("--format csv --merge-threads --min-percent 25",
                 HEADING ",,1,0,1,Frame,2,40000,30000,30000,20000,80.000,80.000\n");
  pv_test_cli_assert_fails ("tree game.json --depth 0", "--depth");
  pv_test_cli_assert_fails ("tree game.json --min-percent 101", "--min-percent");
  pv_test_cli_assert_fails ("tree missing.json", "missing.json");
}

static void
test_json (void)
{
  g_autofree char *output = run_tree ("--format json");
  g_autoptr (JsonNode) report = json_from_string (output, NULL);
  JsonArray *threads = json_object_get_array_member (json_node_get_object (report), "threads");
  JsonObject *first = json_array_get_object_element (threads, 0);
  JsonArray *nodes = json_object_get_array_member (first, "nodes");
  JsonNode *draw = json_array_get_element (nodes, 1);

  g_assert_cmpstr (json_object_get_string_member (first, "name"), ==, "Main");
  g_assert_cmpuint (json_array_get_length (nodes), ==, 3);
  g_assert_cmpint (pv_test_cli_get_number (draw, "self_ns"), ==, 9000);
  g_assert_cmpint (pv_test_cli_get_number (draw, "parent"), ==,
                   pv_test_cli_get_number (json_array_get_element (nodes, 0), "node"));

  nodes = json_object_get_array_member (json_array_get_object_element (threads, 1), "nodes");
  g_assert_cmpstr (json_object_get_string_member (json_array_get_object_element (nodes, 0), "name"),
                   ==, "=a|\"b\\\033");
  g_assert_null (strchr (output, '\033'));
}

static void
test_tables (void)
{
  assert_shows ("", "25.0% +25.0%      Draw");
  assert_shows ("--merge-threads", "50.0 µs +All threads");
  assert_shows ("--format markdown", "\\| · · · Sort");
  assert_shows ("--format markdown", "=a\\\\\\|");
  assert_shows ("--format csv", ",\"'=a");
}

static void
test_memory_budget (void)
{
  assert_shows ("--memory-budget 64M", "Draw");
  assert_shows ("--memory-budget '2 GiB'", "Draw");
  pv_test_cli_assert_fails ("tree game.json --memory-budget 63M", "at least 64");
  pv_test_cli_assert_fails ("tree game.json --memory-budget 2Gx", "needs a size");
  pv_test_cli_assert_fails ("tree game.json --memory-budget 1e30T", "needs a size");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/tree/options", test_options);
  g_test_add_func ("/tree/json", test_json);
  g_test_add_func ("/tree/tables", test_tables);
  g_test_add_func ("/tree/memory-budget", test_memory_budget);
  return g_test_run ();
}
