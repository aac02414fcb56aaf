/* What pv-faulty-server.h sends. */
#pragma once

#include "support/pv-faulty-server.h"

/* A message with zones from the earlier or the later of two moments, with no framing. IS_FIRST
 * puts in what a stream starts with. */
GByteArray *pv_peer_new_message (PvPeer peer, gboolean is_first, gboolean is_later);
/* Whole pieces that go on with a message and never end it, with their framing. */
GByteArray *pv_peer_new_filler (PvPeer peer, gboolean is_tiny);
