#include "live/pv-protocol.h"

#include <glib/gi18n.h>

#include "live/pv-address.h"

typedef struct
{
  const char *id;
  guint16 usual_port;
  const char *name;
  const char *limits;
} Protocol;

static const Protocol protocols[] = {
  { "profviewer", PV_DEFAULT_PORT, N_ ("Profviewer"), NULL },
  { "remotery", 17815, N_ ("Remotery"),
    N_ ("Remotery has no frame marks, source locations or exact core scheduling, and merges "
        "aggregated calls into one zone.") },
  { "microprofile", 1338, N_ ("microprofile"),
    N_ ("microprofile has no source locations, shows cores only where it traces context "
        "switches, and can lose frames between polls.") },
  { "devtools", 9222, N_ ("DevTools protocol"),
    N_ ("The DevTools protocol names no CPU cores and sends data only when a recording stops; "
        "Node has no frames and does not trace JavaScript functions.") },
};

static const Protocol *
find (const char *id)
{
  for (gsize i = 0; i < G_N_ELEMENTS (protocols); i++)
    if (g_strcmp0 (protocols[i].id, id) == 0)
      return &protocols[i];
  return NULL;
}

const char *
pv_protocol_get_name (const char *id)
{
  const Protocol *protocol = find (id);

  return protocol != NULL ? _ (protocol->name) : NULL;
}

const char *
pv_protocol_get_limits (const char *id)
{
  const Protocol *protocol = find (id);

  return protocol != NULL && protocol->limits != NULL ? _ (protocol->limits) : NULL;
}

guint16
pv_protocol_get_usual_port (const char *id)
{
  const Protocol *protocol = find (id);

  return protocol != NULL ? protocol->usual_port : PV_DEFAULT_PORT;
}
