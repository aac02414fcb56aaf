#include "formats/pv-microprofile-decoder.h"

#include <glib/gi18n.h>

static gboolean
detect (G_GNUC_UNUSED const guint8 *head, G_GNUC_UNUSED gsize length)
{
  return FALSE;
}

const PvFormat pv_format_microprofile = { .id = "microprofile",
                                          .name = N_ ("microprofile capture"),
                                          .detect = detect };
