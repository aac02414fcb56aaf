#include "model/pv-spool.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <linux/magic.h>
#include <sys/vfs.h>

/* Unlike /tmp, it outlives a restart, and so is on a disk. */
#define SECOND_SPOOL_FOLDER "/var/tmp"

static int
open_nameless (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, "profviewer-spool-XXXXXX", NULL);
  int fd = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600);

  if (fd >= 0)
    g_unlink (path);
  return fd;
}

static gboolean
is_memory_backed (const char *folder)
{
  struct statfs system;

  return statfs (folder, &system) == 0
         && (system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC);
}

gboolean
pv_spool_is_memory_backed (int fd)
{
  struct statfs system;

  return fstatfs (fd, &system) == 0
         && (system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC);
}

int
pv_spool_open_nameless (void)
{
  g_autofree char *folder = g_build_filename (g_get_user_cache_dir (), "profviewer", NULL);
  int fd = -1;

  g_mkdir_with_parents (folder, 0700);
  if (is_memory_backed (folder) && !is_memory_backed (SECOND_SPOOL_FOLDER))
    fd = open_nameless (SECOND_SPOOL_FOLDER);
  return fd >= 0 ? fd : open_nameless (folder);
}
