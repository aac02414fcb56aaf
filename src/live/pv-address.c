#include "live/pv-address.h"

#include <glib/gi18n.h>
#include <string.h>

#define LOOPBACK_HOST "127.0.0.1"

static const struct
{
  const char *name;
  guint16 port;
  gboolean secure;
} schemes[] = {
  { "ws", 80, FALSE },
  { "wss", 443, TRUE },
  { "http", 80, FALSE },
  { "https", 443, TRUE },
};

static gboolean
is_valid_host (const char *host)
{
  g_autofree char *ascii = NULL;

  if (host == NULL || *host == '\0')
    return FALSE;
  if (g_hostname_is_ip_address (host))
    return TRUE;

  ascii = g_hostname_to_ascii (host);
  return ascii != NULL && ascii[strspn (ascii, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-._")] == 0;
}

static gboolean
parse_url (PvAddress *self, const char *text)
{
  g_autoptr (GUri) uri = g_uri_parse (text, G_URI_FLAGS_ENCODED, NULL);

  /* The path goes into a request line as it is. */
  if (uri == NULL || strpbrk (text, " \t\r\n") != NULL || g_uri_get_userinfo (uri) != NULL)
    return FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (schemes); i++)
    if (g_str_equal (g_uri_get_scheme (uri), schemes[i].name))
      {
        const char *path = g_uri_get_path (uri);
        const char *query = g_uri_get_query (uri);

        self->host = g_strdup (g_uri_get_host (uri));
        self->port = g_uri_get_port (uri) < 0 ? schemes[i].port : (guint16) g_uri_get_port (uri);
        self->secure = schemes[i].secure;
        if (query != NULL)
          self->path = g_strconcat (*path != '\0' ? path : "/", "?", query, NULL);
        else if (strlen (path) > 1)
          self->path = g_strdup (path);
        return TRUE;
      }

  return FALSE;
}

static gboolean
parse_host_and_port (PvAddress *self, const char *text, guint16 default_port)
{
  gboolean only_port = text[0] == ':' && strchr (text + 1, ':') == NULL;
  g_autofree char *whole = g_strconcat (only_port ? LOOPBACK_HOST : "", text, NULL);
  g_autoptr (GSocketConnectable) parsed = g_network_address_parse (whole, default_port, NULL);

  if (parsed == NULL)
    return FALSE;

  self->host = g_strdup (g_network_address_get_hostname (G_NETWORK_ADDRESS (parsed)));
  self->port = g_network_address_get_port (G_NETWORK_ADDRESS (parsed));
  return TRUE;
}

PvAddress *
pv_address_parse (const char *text, GError **error)
{
  return pv_address_parse_with_port (text, PV_DEFAULT_PORT, error);
}

PvAddress *
pv_address_parse_with_port (const char *text, guint16 default_port, GError **error)
{
  g_autoptr (PvAddress) self = g_new0 (PvAddress, 1);
  g_autofree char *trimmed = g_strstrip (g_utf8_make_valid (text, -1));
  gboolean parsed = strstr (trimmed, "://") != NULL
                        ? parse_url (self, trimmed)
                        : parse_host_and_port (self, trimmed, default_port);

  if (parsed && self->port != 0 && is_valid_host (self->host))
    return g_steal_pointer (&self);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
               _ ("“%s” is not an address. Use HOST:PORT with a port from 1 to 65535, "
                  "or a ws://, wss:// or http:// URL."),
               trimmed);
  return NULL;
}

PvAddress *
pv_address_copy (const PvAddress *self)
{
  PvAddress *copy = g_memdup2 (self, sizeof *self);

  copy->host = g_strdup (self->host);
  copy->path = g_strdup (self->path);
  return copy;
}

void
pv_address_free (PvAddress *self)
{
  g_free (self->host);
  g_free (self->path);
  g_free (self);
}

gboolean
pv_address_is_explicit (const char *text)
{
  g_autoptr (PvAddress) address = strchr (text, ':') != NULL ? pv_address_parse (text, NULL) : NULL;

  return address != NULL;
}

gboolean
pv_address_is_download (const PvAddress *self)
{
  return self->path != NULL && g_regex_match_simple ("^[^?]*/capture(\\?|$)", self->path, 0, 0);
}

gboolean
pv_address_is_loopback (const PvAddress *self)
{
  g_autoptr (GInetAddress) numeric = g_inet_address_new_from_string (self->host);

  if (numeric != NULL)
    return g_inet_address_get_is_loopback (numeric);
  /* The names that GLib resolves to loopback without asking anyone. */
  return g_regex_match_simple ("(^|\\.)localhost\\.?$", self->host, G_REGEX_CASELESS, 0);
}

char *
pv_address_to_string (const PvAddress *self)
{
  g_autofree char *authority = pv_address_dup_authority (self);

  if (!self->secure && self->path == NULL)
    return g_steal_pointer (&authority);
  if (pv_address_is_download (self))
    return g_strconcat (self->secure ? "https://" : "http://", authority, self->path, NULL);
  return g_strconcat (self->secure ? "wss://" : "ws://", authority, self->path, NULL);
}

char *
pv_address_dup_authority (const PvAddress *self)
{
  if (strchr (self->host, ':') != NULL)
    return g_strdup_printf ("[%s]:%u", self->host, self->port);
  return g_strdup_printf ("%s:%u", self->host, self->port);
}
