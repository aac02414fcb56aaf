/* One connection: an HTTP request, then perhaps a WebSocket. Nothing here blocks. */

#pragma once

#include "instrument/pvi-buffer.h"

#include <poll.h>

typedef enum
{
  PVI_CLIENT_ASKING,
  PVI_CLIENT_JOINING, /* a WebSocket that has been sent nothing yet */
  PVI_CLIENT_VIEWING,
  PVI_CLIENT_FINISHING, /* sending what is queued, then the close */
  PVI_CLIENT_LINGERING, /* waiting for the peer to close, so that no reset eats our last bytes */
  PVI_CLIENT_GONE,
} PviClientState;

typedef struct PviClient PviClient;

/* Takes FD, even when it returns NULL. */
PviClient *pvi_client_new (int fd);
void pvi_client_free (PviClient *self);

PviClientState pvi_client_get_state (const PviClient *self);
struct pollfd pvi_client_get_poll (const PviClient *self);
size_t pvi_client_get_backlog (const PviClient *self);

/* Reads and writes what it can. Call regularly, with 0 for REVENTS if nothing happened. */
void pvi_client_dispatch (PviClient *self, short revents);

/* Queues a copy of part of the stream. A client that was joining is viewing from then on. */
void pvi_client_send (PviClient *self, const PviBuffer *buffer);
void pvi_client_finish (PviClient *self);
void pvi_client_abandon (PviClient *self);
