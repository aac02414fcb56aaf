/* The library's one thread: it collects events and serves them. */

#pragma once

#include "instrument/profviewer.h"

#include <stdbool.h>

typedef struct PviServer PviServer;

/* Takes LISTENER, which may be -1, even on failure. OPTIONS is complete and is not kept.
 * Returns 0 or a negative errno. */
int pvi_server_start (int listener, const ProfviewerOptions *options, PviServer **server);

/* Whether any viewer has begun to receive. Any thread. */
bool pvi_server_has_had_viewer (const PviServer *self);

/* Ends the stream, waits a bounded time for viewers to take it, and frees SELF. */
void pvi_server_stop (PviServer *self);
