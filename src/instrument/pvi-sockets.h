/* The library's open sockets, listed so that the child of a fork can let go of them. A child
 * that kept them would hold the port, and hide its parent's crash from viewers. Any thread. */

#pragma once

#define PVI_MAX_CLIENTS 32

/* Lists FD, unless it is negative, and returns it. */
int pvi_sockets_add (int fd);

void pvi_sockets_close (int fd);

/* Async-signal-safe. */
void pvi_sockets_close_all (void);
