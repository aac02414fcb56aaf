/* Bounds a WebSocket message that comes in fragments; libsoup 3.2 bounds only each fragment. It is
 * an extension because that is how to see frames, and it changes nothing on the wire. */
#pragma once

#include <libsoup/soup.h>

#define PV_TYPE_MESSAGE_LIMIT (pv_message_limit_get_type ())
G_DECLARE_FINAL_TYPE (PvMessageLimit, pv_message_limit, PV, MESSAGE_LIMIT, SoupWebsocketExtension)

/* It also breaks libsoup's read loop once CANCELLABLE is cancelled, even if no message is ever
 * completed. CANCELLABLE is borrowed. */
SoupWebsocketExtension *pv_message_limit_new (gsize max_bytes, GCancellable *cancellable);
