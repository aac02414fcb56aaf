/* The messages and instants of a scope, as a list. It may read the disk. */
#pragma once

#include "analysis/pv-scope.h"
#include "model/pv-pick.h"

#define PV_MAX_LISTED_MESSAGES 20000

typedef struct
{
  PvPick pick;
  guint64 key;       /* the same in later snapshots */
  gint64 elapsed_ns; /* since the capture's start */
  char *thread;      /* empty for none */
  char *text;        /* a message, or an instant's name and arguments; long ones are cut */
} PvMessage;

/* An array of PvMessage in time order: the latest PV_MAX_LISTED_MESSAGES of the N_FOUND whose text
 * or thread FILTER matches. FILTER may be NULL. Returns NULL when cancelled. */
GArray *pv_messages_list (PvSnapshot *snapshot, const PvScope *scope, const GRegex *filter,
                          guint64 *n_found, GCancellable *cancellable);
