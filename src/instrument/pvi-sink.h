/* A file that takes a stream without ever waiting for a reader. Its first failure is one message
 * on stderr, after which it takes nothing. One thread uses it at a time. */

#pragma once

#include "instrument/pvi-buffer.h"

#define PVI_MAX_SINKS 12

typedef struct
{
  char *path; /* NULL while it is closed */
  int fd;
  PviBuffer backlog; /* append here, then flush */
} PviSink;

/* Returns 0 or a negative errno, and prints nothing. */
int pvi_sink_open (PviSink *self, const char *path);

/* These two need SIGPIPE blocked. Closing gives the reader of a pipe a second to catch up. */
void pvi_sink_flush (PviSink *self);
void pvi_sink_close (PviSink *self);

void pvi_sink_report (const char *path, const char *reason);
