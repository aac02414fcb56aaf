#include "formats/pv-ftrace-decoder.h"

#include <glib/gi18n.h>

static gboolean
detect (G_GNUC_UNUSED const guint8 *head, G_GNUC_UNUSED gsize length)
{
  return FALSE;
}

const PvFormat pv_format_ftrace = { .id = "ftrace", .name = N_ ("ftrace text"), .detect = detect };
