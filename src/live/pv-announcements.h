/* The programs of this user that serve libprofviewer's endpoint. Listing them connects to none. */
#pragma once

#include <glib.h>

/* Both strings are valid UTF-8. */
typedef struct
{
  char *address;
  char *program;
  guint64 pid;
} PvAnnouncement;

/* The folder to watch for changes. */
char *pv_announcements_dup_folder (void);
/* An array of PvAnnouncement, by program and then pid. Those of programs that crashed are removed.
 */
GArray *pv_announcements_list (void);
