#include "formats/pv-o3de-decoder.h"

#include <glib/gi18n.h>

static gboolean
detect (G_GNUC_UNUSED const guint8 *head, G_GNUC_UNUSED gsize length)
{
  return FALSE;
}

const PvFormat pv_format_o3de = { .id = "o3de",
                                  .name = N_ ("O3DE CPU profiler capture"),
                                  .detect = detect };
