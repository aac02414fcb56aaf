#include "instrument/pvi-sink.h"

#include "instrument/pvi-clock.h"
#include "instrument/pvi-sockets.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_BACKLOG ((size_t) 64 << 20)
#define CLOSE_NS (1000 * PVI_NS_PER_MS)
#define TOO_SLOW "its reader is too slow"

void
pvi_sink_report (const char *path, const char *reason)
{
  dprintf (STDERR_FILENO, "profviewer: cannot write %s: %s\n", path, reason);
}

int
pvi_sink_open (PviSink *self, const char *path)
{
  int error = ENOMEM;

  *self = (PviSink){ .path = strdup (path) };
  if (self->path != NULL && pvi_buffer_init (&self->backlog))
    {
      self->fd = pvi_sockets_add (
          open (path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0666));
      if (self->fd >= 0)
        return 0;
      error = errno;
    }

  pvi_buffer_destroy (&self->backlog);
  free (self->path);
  self->path = NULL;
  return -error;
}

static void
fail (PviSink *self, const char *reason)
{
  pvi_sink_report (self->path, reason);
  pvi_sockets_close (self->fd);
  self->fd = -1;
}

void
pvi_sink_flush (PviSink *self)
{
  PviBuffer *backlog = &self->backlog;
  size_t n_written = 0;

  if (self->fd >= 0 && backlog->failed)
    fail (self, strerror (ENOMEM));

  while (self->fd >= 0 && n_written < backlog->size)
    {
      ssize_t n = write (self->fd, backlog->bytes + n_written, backlog->size - n_written);

      if (n > 0)
        n_written += (size_t) n;
      else if (n == 0 || errno == EAGAIN)
        break;
      else if (errno != EINTR)
        fail (self, strerror (errno));
    }

  if (self->fd >= 0 && backlog->size - n_written > MAX_BACKLOG)
    fail (self, TOO_SLOW);

  backlog->size = self->fd >= 0 ? backlog->size - n_written : 0;
  if (n_written > 0)
    memmove (backlog->bytes, backlog->bytes + n_written, backlog->size);
}

void
pvi_sink_close (PviSink *self)
{
  int64_t deadline_ns = pvi_now_ns () + CLOSE_NS;

  if (self->path == NULL)
    return;

  for (pvi_sink_flush (self); self->backlog.size > 0; pvi_sink_flush (self))
    if (pvi_now_ns () < deadline_ns)
      poll (&(struct pollfd){ self->fd, POLLOUT, 0 }, 1, 10);
    else
      fail (self, TOO_SLOW);

  if (self->fd >= 0)
    pvi_sockets_close (self->fd);
  pvi_buffer_destroy (&self->backlog);
  free (self->path);
  self->path = NULL;
}
