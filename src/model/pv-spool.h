/* Where spools live. */
#pragma once

#include <gio/gio.h>

/* A new file that disappears when it is closed, on a disk if there is one; or -1. */
int pv_spool_open_nameless (void);
gboolean pv_spool_is_memory_backed (int fd);
