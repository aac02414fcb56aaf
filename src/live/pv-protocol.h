/* What a user is told of each protocol. ID is as in --protocol. For any thread. */
#pragma once

#include <glib.h>

/* Translated, such as "DevTools protocol". NULL for an unknown or NULL id. */
const char *pv_protocol_get_name (const char *id);
/* A translated sentence on what it cannot provide. NULL when nothing is missing, or as above. */
const char *pv_protocol_get_limits (const char *id);
/* Where such programs usually listen. For "auto", NULL or an unknown id, PV_DEFAULT_PORT. */
guint16 pv_protocol_get_usual_port (const char *id);
