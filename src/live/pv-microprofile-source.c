#include "live/pv-source.h"

static gboolean
recognizes (G_GNUC_UNUSED const PvProbe *probe)
{
  return FALSE;
}

const PvSource pv_source_microprofile = { .id = "microprofile", .recognizes = recognizes };
