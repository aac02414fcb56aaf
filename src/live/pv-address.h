/* Where a program serves its profile. Immutable, so any thread may use one. */
#pragma once

#include <gio/gio.h>

#define PV_DEFAULT_PORT 19190

typedef struct
{
  char *host; /* a name or a numeric address, without brackets */
  char *path; /* of a URL, with its query; NULL when the protocol chooses */
  guint16 port;
  gboolean secure;
} PvAddress;

/* TEXT is HOST, HOST:PORT, :PORT, [::1]:PORT, or a ws, wss, http or https URL. A URL with no port
 * has its scheme's. Fails with G_IO_ERROR_INVALID_ARGUMENT. Nothing is looked up. */
PvAddress *pv_address_parse (const char *text, GError **error);
/* The same, with DEFAULT_PORT for a bare host. */
PvAddress *pv_address_parse_with_port (const char *text, guint16 default_port, GError **error);
PvAddress *pv_address_copy (const PvAddress *self);
void pv_address_free (PvAddress *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvAddress, pv_address_free)

/* Whether TEXT is an address with a port or a scheme, which a file name is unlikely to be. */
gboolean pv_address_is_explicit (const char *text);
/* Whether it names a finished capture to download, as /capture?frames=N does. */
gboolean pv_address_is_download (const PvAddress *self);
gboolean pv_address_is_loopback (const PvAddress *self);

/* HOST:PORT, or a URL where that would lose something. Parsing it gives the same address. */
char *pv_address_to_string (const PvAddress *self);
/* Always HOST:PORT. */
char *pv_address_dup_authority (const PvAddress *self);
