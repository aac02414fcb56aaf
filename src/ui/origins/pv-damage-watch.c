#include "ui/origins/pv-damage-watch.h"

static gboolean
damage_found_cb (gpointer document)
{
  g_autoptr (PvSnapshot) snapshot = pv_snapshot_renew (pv_document_get_newest_snapshot (document));

  pv_document_set_snapshot (document, snapshot);
  return G_SOURCE_CONTINUE;
}

static void
end_watch (gpointer source)
{
  g_source_destroy (source);
  g_source_unref (source);
}

void
pv_damage_watch_attach (PvDocument *document)
{
  GSource *source = pv_snapshot_create_damage_source (pv_document_get_newest_snapshot (document));

  g_source_set_callback (source, damage_found_cb, document, NULL);
  g_source_attach (source, NULL);
  g_object_set_data_full (G_OBJECT (document), "pv-damage-watch", source, end_watch);
}
