/* A protocol. To add one, write a PvSource and list it in pv-source.c. */
#pragma once

#include "live/pv-probe.h"

typedef struct
{
  const char *id; /* as in --protocol */
  gboolean (*recognizes) (const PvProbe *probe);
  /* Runs on the receiver's thread and fills its builder. Returns TRUE when the program has ended
   * or the receiver is stopping. It leaves the program unharmed whichever way it returns, so it
   * may finish a request first: nobody waits for it. */
  gboolean (*receive) (PvReceiver *receiver, GError **error);
} PvSource;

extern const PvSource pv_source_profviewer;
extern const PvSource pv_source_remotery;
extern const PvSource pv_source_microprofile;
extern const PvSource pv_source_devtools;

/* The error lists the ids that exist. */
const PvSource *pv_source_find (const char *id, GError **error);
/* Asks the peer with pv_probe_new(), and with nothing else. */
const PvSource *pv_source_detect (PvReceiver *receiver, GError **error);
