#include "formats/pv-remotery-decoder.h"

#include <glib/gi18n.h>

static gboolean
detect (G_GNUC_UNUSED const guint8 *head, G_GNUC_UNUSED gsize length)
{
  return FALSE;
}

const PvFormat pv_format_remotery = { .id = "remotery",
                                      .name = N_ ("Remotery log"),
                                      .detect = detect };
