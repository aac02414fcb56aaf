/* A stand-in for Remotery on a loopback port, as easily harmed as the real one. It serves one
 * client at a time, stops listening for good after a bad handshake or a bare connection, and drops
 * a client that pings, fragments or sends too much. Any thread may call these. */
#pragma once

#include <gio/gio.h>

typedef struct PvRemoteryServer PvRemoteryServer;

typedef struct
{
  gboolean is_dead;
  guint n_clients; /* that shook hands */
  guint n_left;    /* of those */
  guint n_dropped; /* for what they sent */
  guint n_name_requests;
} PvRemoteryServerState;

PvRemoteryServer *pv_remotery_server_new (void);
void pv_remotery_server_free (PvRemoteryServer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvRemoteryServer, pv_remotery_server_free)

guint16 pv_remotery_server_get_port (PvRemoteryServer *self);
PvRemoteryServerState pv_remotery_server_get_state (PvRemoteryServer *self);

/* Each client is sent the script from its start, and then whatever is added to it. */
void pv_remotery_server_add_message (PvRemoteryServer *self, const void *data, gsize size);
/* The same, with no WebSocket framing. */
void pv_remotery_server_add_raw (PvRemoteryServer *self, const void *data, gsize size);
/* Adds a .jsonl recording. Its names are kept back until they are asked for. */
void pv_remotery_server_add_recording (PvRemoteryServer *self, const char *path);
void pv_remotery_server_clear_script (PvRemoteryServer *self);

/* A hash without a name is met with silence. */
void pv_remotery_server_set_name (PvRemoteryServer *self, guint32 hash, const char *name);
/* Closes on the present client once it has the whole script: with a reset, or else a plain EOF. */
void pv_remotery_server_hang_up (PvRemoteryServer *self, gboolean resets);
