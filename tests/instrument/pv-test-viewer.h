/* A minimal viewer of this process, which asserts the protocol's promises as it reads. */

#pragma once

#include "wire/pv-wire.h"

#include <glib.h>

typedef struct
{
  /* The first zones as "Name(" and ")", with "|" for a frame, "Counter=1", "'message'", "[value]",
   * "Event*2" and "<mistake Site>". */
  GString *outline;
  GString *thread_names;
  guint64 n_zones, n_dropped, n_ended_threads, n_open;
  guint64 n_runs[4]; /* by how they ended */
  guint64 last_end_ns;
  PvWireMethod method;
  PvWireRefusal refusal;
  gboolean said_goodbye;
} PvTestStream;

/* Returns a socket once the library has begun to send the stream to it. */
int pv_test_viewer_connect (void);

/* Stops the library while reading FD to its end, and closes FD. */
PvTestStream *pv_test_viewer_finish (int fd);

void pv_test_stream_free (PvTestStream *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvTestStream, pv_test_stream_free)
