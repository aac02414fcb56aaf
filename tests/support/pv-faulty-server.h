/* A program on a loopback port that speaks any of the protocols, sends two messages and hangs up,
 * unless a fault comes first. It runs on a thread of its own. */
#pragma once

#include <gio/gio.h>

typedef enum
{
  PV_PEER_PROFVIEWER,
  PV_PEER_REMOTERY,
  PV_PEER_MICROPROFILE,
  PV_PEER_DEVTOOLS,
  PV_PEER_DOWNLOAD,
  PV_N_PEERS
} PvPeer;

/* After a stall the server neither reads, writes nor closes. */
typedef enum
{
  PV_FAULT_NONE,
  PV_FAULT_FULL_QUEUE,         /* connecting never completes */
  PV_FAULT_STALL_ON_ACCEPT,    /* before it reads a request */
  PV_FAULT_STALL_IN_HEAD,      /* of the first reply */
  PV_FAULT_STALL_IN_JSON,      /* of the version or the list of pages */
  PV_FAULT_STALL_BEFORE_FIRST, /* message */
  PV_FAULT_STALL_IN_SECOND,
  PV_FAULT_ENDLESS, /* the second message goes on in tiny pieces, which take long to reach a limit
                     */
  PV_FAULT_FLOOD,   /* the same in large ones */
  PV_FAULT_TRICKLE, /* a byte at a time; of a long reply only both ends, unless the test is slow */
  PV_FAULT_BACKWARDS, /* the second message is from before the first */
} PvFault;

typedef struct PvFaultyServer PvFaultyServer;

PvFaultyServer *pv_faulty_server_new (PvPeer peer, PvFault fault);
void pv_faulty_server_free (PvFaultyServer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvFaultyServer, pv_faulty_server_free)

/* As a user would type it. */
const char *pv_faulty_server_get_address (PvFaultyServer *self);
/* How often it has stalled, or begun an endless message. */
guint pv_faulty_server_count_faults (PvFaultyServer *self);
/* Resets the connections that it has stalled on. */
void pv_faulty_server_reset (PvFaultyServer *self);

/* The protocol's id, and a name for test paths. */
const char *pv_peer_get_protocol (PvPeer peer);
const char *pv_peer_get_name (PvPeer peer);
