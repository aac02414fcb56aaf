#include "instrument/pvi-listener.h"

#include "instrument/pvi-access.h"
#include "wire/pv-wire.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define N_DEFAULT_PORTS 20

static PviAddress
make_loopback (uint16_t port)
{
  return (PviAddress){ .v4 = { AF_INET, htons (port), { htonl (INADDR_LOOPBACK) }, { 0 } } };
}

int
pvi_address_parse (PviAddress *self, const char *text)
{
  const char *colon = strrchr (text, ':');
  char host[INET6_ADDRSTRLEN + 2] = "";
  unsigned long port;
  size_t size;
  char *end;

  if (colon == NULL || colon[1] < '0' || colon[1] > '9')
    return -EINVAL;

  size = (size_t) (colon - text);
  port = strtoul (colon + 1, &end, 10);
  if (*end != '\0' || port > UINT16_MAX || size >= sizeof host)
    return -EINVAL;

  memcpy (host, text, size);
  *self = make_loopback ((uint16_t) port);
  if (size == 0 || strcasecmp (host, "localhost") == 0)
    return 0;
  if (inet_pton (AF_INET, host, &self->v4.sin_addr) == 1)
    return 0;
  if (host[0] != '[' || host[size - 1] != ']')
    return -EINVAL;

  memcpy (self->v6_host, host, sizeof host);
  host[size - 1] = '\0';
  self->v6 = (struct sockaddr_in6){ .sin6_family = AF_INET6, .sin6_port = htons (port) };
  return inet_pton (AF_INET6, host + 1, &self->v6.sin6_addr) == 1 ? 0 : -EINVAL;
}

static bool
is_loopback (const PviAddress *self)
{
  if (self->any.sa_family == AF_INET6)
    return IN6_IS_ADDR_LOOPBACK (&self->v6.sin6_addr);
  return ntohl (self->v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

int
pvi_address_get_port (const PviAddress *self)
{
  return ntohs (self->any.sa_family == AF_INET ? self->v4.sin_port : self->v6.sin6_port);
}

const char *
pvi_address_format_host (const PviAddress *self, char buffer[INET_ADDRSTRLEN])
{
  if (self->any.sa_family == AF_INET6)
    return IN6_IS_ADDR_UNSPECIFIED (&self->v6.sin6_addr) ? "[::1]" : self->v6_host;
  if (self->v4.sin_addr.s_addr == htonl (INADDR_ANY))
    return "127.0.0.1";
  return inet_ntop (AF_INET, &self->v4.sin_addr, buffer, INET_ADDRSTRLEN);
}

static int
listen_on (PviAddress *address)
{
  socklen_t size = sizeof address->v6;
  int error;
  int fd;

  if (!is_loopback (address) && !pvi_access_needs_token ())
    return -EACCES;

  pvi_access_set_exposed (!is_loopback (address));
  fd = socket (address->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (fd < 0)
    return -errno;

  if (setsockopt (fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof (int)) == 0
      && bind (fd, &address->any, size) == 0 && listen (fd, SOMAXCONN) == 0
      && getsockname (fd, &address->any, &size) == 0)
    return fd;

  error = errno;
  close (fd);
  return -error;
}

int
pvi_listen (const char *text, PviAddress *bound)
{
  int result = -EADDRINUSE;

  if (text != NULL)
    {
      result = pvi_address_parse (bound, text);
      return result < 0 ? result : listen_on (bound);
    }

  for (int i = 0; i < N_DEFAULT_PORTS && result == -EADDRINUSE; i++)
    {
      *bound = make_loopback (PV_WIRE_DEFAULT_PORT + i);
      result = listen_on (bound);
    }
  return result;
}
