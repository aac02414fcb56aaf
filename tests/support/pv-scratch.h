/* A folder of the test program's own, removed when it exits. */
#pragma once

#include <glib.h>

const char *pv_test_get_scratch_folder (void);
char *pv_test_dup_scratch_path (const char *name);
/* A file, or a folder with all that is in it. It need not exist. */
void pv_test_remove_scratch_path (const char *name);
