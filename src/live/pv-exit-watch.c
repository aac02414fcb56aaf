#include "live/pv-exit-watch.h"

#include <glib-unix.h>
#include <sys/syscall.h>

#define CHECK_SECONDS 2

struct PvExitWatch
{
  int fd;
  guint source;
  PvExitFunc func;
  gpointer data;
};

static gboolean
check_cb (gpointer data)
{
  const PvExitWatch *self = data;

  self->func (self->data);
  return G_SOURCE_CONTINUE;
}

static gboolean
exited_cb (G_GNUC_UNUSED int fd, G_GNUC_UNUSED GIOCondition condition, gpointer data)
{
  PvExitWatch *self = data;

  self->source = g_timeout_add_seconds (CHECK_SECONDS, check_cb, self);
  self->func (self->data);
  return G_SOURCE_REMOVE;
}

PvExitWatch *
pv_exit_watch_new (guint64 pid, PvExitFunc func, gpointer data)
{
  PvExitWatch *self = g_new (PvExitWatch, 1);

  *self = (PvExitWatch){ (int) syscall (SYS_pidfd_open, (pid_t) pid, 0), 0, func, data };
  self->source = self->fd >= 0 ? g_unix_fd_add (self->fd, G_IO_IN, exited_cb, self)
                               : g_timeout_add_seconds (CHECK_SECONDS, check_cb, self);
  return self;
}

void
pv_exit_watch_free (PvExitWatch *self)
{
  g_source_remove (self->source);
  if (self->fd >= 0)
    close (self->fd);
  g_free (self);
}
