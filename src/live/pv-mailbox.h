/* Carries a connection's newest status from its thread to a main context, with no shared lock. */
#pragma once

#include "live/pv-connection.h"

/* Each status is complete, so one that was never taken is not missed. */
typedef struct
{
  PvConnectionState state;
  const char *protocol; /* static */
  PvSnapshot *snapshot;
  GError *error;
} PvStatus;

void pv_status_free (PvStatus *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvStatus, pv_status_free)

/* The callback takes STATUS. */
typedef void (*PvStatusFunc) (PvStatus *status, gpointer data);

/* FUNC runs in the caller's default main context, until the source is destroyed. */
GSource *pv_mailbox_new (PvStatusFunc func, gpointer data);
/* Takes STATUS. For any thread that holds a reference to the mailbox and to its context. */
void pv_mailbox_post (GSource *mailbox, PvStatus *status);
