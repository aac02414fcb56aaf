/* Runs the real profviewer-cli, whose path is in $PV_CLI, in the scratch folder. */
#pragma once

#include <json-glib/json-glib.h>

typedef struct
{
  int status;
  char *out;
  char *err;
} PvTestCliResult;

void pv_test_cli_result_free (PvTestCliResult *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvTestCliResult, pv_test_cli_result_free)

/* ARGUMENTS are in the shell's syntax, so they may redirect. A signal reaches the command itself.
 */
GSubprocess *pv_test_cli_start (const char *arguments);
/* Waits for it to exit, and takes PROCESS. */
PvTestCliResult *pv_test_cli_finish (GSubprocess *process);
PvTestCliResult *pv_test_cli_run (const char *arguments);

/* Asserts exit status 2, no output, and MESSAGE somewhere on standard error. */
void pv_test_cli_assert_fails (const char *arguments, const char *message);
/* The report of `stats --format json`, which must succeed. */
JsonNode *pv_test_cli_run_stats (const char *arguments);
/* PATH is keys joined by slashes, such as "names/Draw/count". -1 when it is absent. */
gint64 pv_test_cli_get_number (JsonNode *report, const char *path);

/* HOST:PORT on loopback, for a program to listen on. */
char *pv_test_dup_free_address (void);
