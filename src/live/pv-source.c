#include "live/pv-source.h"

#include <glib/gi18n.h>

static const PvSource *const sources[] = {
  &pv_source_profviewer,
  &pv_source_remotery,
  &pv_source_microprofile,
  &pv_source_devtools,
};

const PvSource *
pv_source_find (const char *id, GError **error)
{
  g_autoptr (GString) known = g_string_new ("auto");

  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    {
      if (g_str_equal (sources[i]->id, id))
        return sources[i];
      g_string_append_printf (known, ", %s", sources[i]->id);
    }

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
               _ ("Unknown protocol “%s”. Use one of: %s."), id, known->str);
  return NULL;
}

const PvSource *
pv_source_detect (PvReceiver *receiver, GError **error)
{
  g_autoptr (PvProbe) probe = pv_probe_new (receiver, error);

  if (probe == NULL)
    return NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    if (sources[i]->recognizes (probe))
      return sources[i];

  pv_http_fail_with_status (receiver, probe->status, error);
  return NULL;
}
