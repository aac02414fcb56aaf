/* The WebSocket client of all sources. It sends no Origin and no ping, which endpoints refuse. */
#pragma once

#include "live/pv-http.h"

/* Returns FALSE to close the socket, with or without an error. */
typedef gboolean (*PvMessageFunc) (SoupWebsocketConnection *socket, SoupWebsocketDataType type,
                                   GBytes *message, gpointer data, GError **error);

typedef struct
{
  const char *path;  /* used unless the address has its own */
  const char *token; /* or NULL */
  gsize max_message_bytes;
  PvMessageFunc message_func;
  gpointer data;
} PvWebSocketOptions;

/* Connects, and hands on messages until the peer, the handler or the receiver has had enough.
 * Only a peer that does not close in good order is an error. Blocks the receiver's thread. */
gboolean pv_web_socket_run (PvReceiver *receiver, const PvWebSocketOptions *options,
                            GError **error);
