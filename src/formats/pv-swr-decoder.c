#include "formats/pv-swr-decoder.h"

#include <glib/gi18n.h>

static gboolean
detect (G_GNUC_UNUSED const guint8 *head, G_GNUC_UNUSED gsize length)
{
  return FALSE;
}

const PvFormat pv_format_swr = { .id = "swr",
                                 .name = N_ ("Intel SWR bucket report"),
                                 .detect = detect };
