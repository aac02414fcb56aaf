#include "formats/pv-blast-decoder.h"

#include <glib/gi18n.h>

static gboolean
detect (G_GNUC_UNUSED const guint8 *head, G_GNUC_UNUSED gsize length)
{
  return FALSE;
}

const PvFormat pv_format_blast = { .id = "blast",
                                   .name = N_ ("NVIDIA Blast SampleProfiler dump"),
                                   .detect = detect };
