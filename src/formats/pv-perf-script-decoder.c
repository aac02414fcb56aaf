#include "formats/pv-perf-script-decoder.h"

#include <glib/gi18n.h>

static gboolean
detect (G_GNUC_UNUSED const guint8 *head, G_GNUC_UNUSED gsize length)
{
  return FALSE;
}

const PvFormat pv_format_perf_script = { .id = "perf-script",
                                         .name = N_ ("perf script text"),
                                         .detect = detect };
