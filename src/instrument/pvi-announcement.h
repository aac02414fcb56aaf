/* Tells local viewers where this program listens, as docs/protocol.md describes. It is a courtesy,
 * so failing is silent. The caller serializes these calls. */

#pragma once

#include "instrument/pvi-listener.h"

void pvi_announce (const char *program_name, const PviAddress *address);
void pvi_withdraw_announcement (void);
