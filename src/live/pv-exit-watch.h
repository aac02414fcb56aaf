/* Tells when another process may have exited, with no wake-up until then. Where the kernel cannot
 * watch the process, as in another pid namespace, it tells every few seconds. Main thread. */
#pragma once

#include <glib.h>

typedef struct PvExitWatch PvExitWatch;
/* It is called again and again until the watch is freed, which it may do itself. */
typedef void (*PvExitFunc) (gpointer data);

PvExitWatch *pv_exit_watch_new (guint64 pid, PvExitFunc func, gpointer data);
void pv_exit_watch_free (PvExitWatch *self);
