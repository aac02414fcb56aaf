#pragma once

#include <netinet/in.h>

typedef struct
{
  union
  {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
  };
} PviAddress;

/* Reads HOST:PORT, [::1]:PORT or :PORT. Returns 0, -EINVAL, or -EACCES for a host that is not
 * loopback. */
int pvi_address_parse (PviAddress *self, const char *text);
int pvi_address_get_port (const PviAddress *self);
const char *pvi_address_format_host (const PviAddress *self, char buffer[INET_ADDRSTRLEN]);

/* Listens on TEXT or, if it is NULL, on the first free default port. Returns the socket and
 * fills BOUND, or returns a negative errno. */
int pvi_listen (const char *text, PviAddress *bound);
