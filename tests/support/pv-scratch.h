/* A folder of the test program's own, removed when it exits. */
#pragma once

#include <glib.h>

const char *pv_test_get_scratch_folder (void);
char *pv_test_dup_scratch_path (const char *name);
