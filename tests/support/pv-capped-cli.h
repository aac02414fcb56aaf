/* Runs the real profviewer-cli under caps on its CPU time and its memory. */
#pragma once

#include "support/pv-cli-runner.h"

typedef struct
{
  guint cpu_seconds;
  guint memory_mib;
} PvTestCaps;

/* FEEDER is a shell command whose output is the standard input, or NULL. Fails the test if a cap
 * ends the command. The caps are widened for sanitizers. */
PvTestCliResult *pv_test_cli_run_capped (PvTestCaps caps, const char *feeder,
                                         const char *arguments);

/* FALSE where the command cannot see its cap on memory. */
gboolean pv_test_caps_are_resource_limits (void);

/* Writes a file of the scratch folder. */
void pv_test_write_scratch (const char *name, gconstpointer bytes, gsize length);
