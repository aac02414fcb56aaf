/* Who may connect. Set before the server's thread starts, which then only reads it. */

#pragma once

#include <stdbool.h>

/* Call before pvi_listen (). NULL or "" asks for no token. Only a digest is kept. Returns 0, or
 * -EINVAL for a token that a header cannot carry: over 1,024 bytes, or not visible ASCII. */
int pvi_access_set_token (const char *token);
bool pvi_access_needs_token (void);

/* AUTHORIZATION is the value of that header, or NULL. */
bool pvi_access_allows (const char *authorization);

/* Whether the listener can be reached from other machines. pvi_listen () sets it. */
void pvi_access_set_exposed (bool exposed);
bool pvi_access_is_exposed (void);
