#include "instrument/pvi-announcement.h"

#include "instrument/pvi-sockets.h"

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static char path[PATH_MAX];
static int file = -1;

/* The file gets its name only when it is whole and locked. */
static bool
publish (const char *draft, const char *program_name, const PviAddress *address)
{
  char host[INET_ADDRSTRLEN];

  return flock (file, LOCK_EX | LOCK_NB) == 0
         && dprintf (file, "%s:%d\n%d\n%.200s\n", pvi_address_format_host (address, host),
                     pvi_address_get_port (address), getpid (), program_name)
                > 0
         && rename (draft, path) == 0;
}

void
pvi_announce (const char *program_name, const PviAddress *address)
{
  const char *runtime_dir = secure_getenv ("XDG_RUNTIME_DIR");
  char folder[PATH_MAX - 64];
  char draft[PATH_MAX];

  if (runtime_dir == NULL || runtime_dir[0] != '/'
      || snprintf (folder, sizeof folder, "%s/profviewer", runtime_dir) >= (int) sizeof folder)
    return;
  snprintf (path, sizeof path, "%s/%d-%d", folder, getpid (), pvi_address_get_port (address));
  snprintf (draft, sizeof draft, "%s/.XXXXXX", folder);

  mkdir (folder, 0700);
  file = pvi_sockets_add (mkostemp (draft, O_CLOEXEC));
  if (file >= 0 && !publish (draft, program_name, address))
    {
      unlink (draft);
      pvi_withdraw_announcement ();
    }
}

void
pvi_withdraw_announcement (void)
{
  if (file < 0)
    return;
  unlink (path);
  pvi_sockets_close (file);
  file = -1;
}
