#include "ui/origins/pv-live-origin.h"

#include <glib/gi18n.h>

#include "live/pv-connection.h"
#include "live/pv-demo-launcher.h"
#include "ui/start/pv-recents.h"

struct _PvLiveOrigin
{
  PvOrigin parent_instance;

  char *address; /* NULL for the demo */
  GCancellable *launch;
  PvDemo *demo;
  PvConnection *connection;
};

G_DEFINE_FINAL_TYPE (PvLiveOrigin, pv_live_origin, PV_TYPE_ORIGIN)

static void
begin_receiving (PvLiveOrigin *self, PvSnapshot *snapshot)
{
  PvOrigin *origin = PV_ORIGIN (self);
  g_autofree char *address = pv_address_to_string (pv_connection_get_address (self->connection));
  const char *program = pv_snapshot_get_property (snapshot, PV_PROPERTY_PROGRAM);

  if (program != NULL && *program != '\0')
    pv_origin_set_names (origin, program, address);
  if (self->address != NULL)
    pv_recents_add (pv_recents_get_default (), PV_RECENT_ADDRESS, address);

  pv_document_set_live (pv_origin_get_document (origin), TRUE);
  pv_document_set_snapshot (pv_origin_get_document (origin), snapshot);
  pv_origin_set_state (origin, PV_ORIGIN_LIVE, NULL, NULL);
}

static void
updated_cb (PvLiveOrigin *self)
{
  PvDocument *document = pv_origin_get_document (PV_ORIGIN (self));
  PvSnapshot *snapshot = pv_connection_get_snapshot (self->connection);

  if (pv_document_get_snapshot (document) == NULL)
    begin_receiving (self, snapshot);
  else
    pv_document_set_snapshot (document, snapshot);
}

static void
state_changed_cb (PvLiveOrigin *self)
{
  PvOrigin *origin = PV_ORIGIN (self);
  const GError *error = pv_connection_get_error (self->connection);
  gboolean has_ended = pv_connection_get_state (self->connection) == PV_CONNECTION_ENDED;

  if (!pv_connection_is_finished (self->connection))
    return;

  g_clear_pointer (&self->demo, pv_demo_free);
  pv_document_set_live (pv_origin_get_document (origin), FALSE);
  if (error != NULL)
    pv_origin_set_state (origin, PV_ORIGIN_FAILED, pv_live_error_get_title (error), error->message);
  else
    pv_origin_set_state (origin, PV_ORIGIN_ENDED,
                         has_ended ? _ ("The Program Ended") : _ ("Disconnected"),
                         pv_connection_get_snapshot (self->connection) != NULL
                             ? _ ("Everything that was received is still here.")
                             : _ ("Nothing was received."));
}

static void
connect_to (PvLiveOrigin *self, const PvAddress *address)
{
  PvOrigin *origin = PV_ORIGIN (self);
  g_autoptr (GError) error = NULL;
  g_autofree char *text = pv_address_to_string (address);

  pv_origin_set_names (origin, text, NULL);
  self->connection = pv_connection_new (address, NULL, &error);
  if (self->connection == NULL)
    {
      pv_origin_set_state (origin, PV_ORIGIN_FAILED, _ ("Could Not Connect"), error->message);
      return;
    }

  g_signal_connect_object (self->connection, "updated", G_CALLBACK (updated_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->connection, "state-changed", G_CALLBACK (state_changed_cb), self,
                           G_CONNECT_SWAPPED);
  pv_origin_set_state (origin, PV_ORIGIN_WORKING, _ ("Connecting…"), text);
}

PvOrigin *
pv_live_origin_new (const char *address)
{
  PvLiveOrigin *self = g_object_new (PV_TYPE_LIVE_ORIGIN, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (PvAddress) parsed = pv_address_parse (address, &error);

  self->address = g_strdup (address);
  pv_origin_set_names (PV_ORIGIN (self), address, NULL);
  if (parsed != NULL)
    connect_to (self, parsed);
  else
    pv_origin_set_state (PV_ORIGIN (self), PV_ORIGIN_FAILED, _ ("Not an Address"), error->message);

  return PV_ORIGIN (self);
}

static void
launched_cb (GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
  g_autoptr (PvLiveOrigin) self = data;
  g_autoptr (GError) error = NULL;

  self->demo = pv_demo_launch_finish (result, &error);
  if (self->demo != NULL)
    connect_to (self, pv_demo_get_address (self->demo));
  else
    pv_origin_set_state (PV_ORIGIN (self), PV_ORIGIN_FAILED, _ ("Could Not Start the Demo"),
                         error->message);
}

PvOrigin *
pv_live_origin_new_for_demo (void)
{
  PvLiveOrigin *self = g_object_new (PV_TYPE_LIVE_ORIGIN, NULL);

  pv_origin_set_names (PV_ORIGIN (self), _ ("Demo"), NULL);
  pv_origin_set_state (PV_ORIGIN (self), PV_ORIGIN_WORKING, _ ("Starting the Demo…"), NULL);
  pv_demo_launch_async (NULL, self->launch, launched_cb, g_object_ref (self));
  return PV_ORIGIN (self);
}

static void
pv_live_origin_stop (PvOrigin *origin)
{
  PvLiveOrigin *self = PV_LIVE_ORIGIN (origin);

  g_cancellable_cancel (self->launch);
  if (self->connection != NULL)
    pv_connection_stop (self->connection);
}

static PvOrigin *
pv_live_origin_repeat (PvOrigin *origin)
{
  PvLiveOrigin *self = PV_LIVE_ORIGIN (origin);

  return self->address != NULL ? pv_live_origin_new (self->address)
                               : pv_live_origin_new_for_demo ();
}

static void
pv_live_origin_finalize (GObject *object)
{
  PvLiveOrigin *self = PV_LIVE_ORIGIN (object);

  g_clear_object (&self->connection);
  g_clear_pointer (&self->demo, pv_demo_free);
  g_object_unref (self->launch);
  g_free (self->address);

  G_OBJECT_CLASS (pv_live_origin_parent_class)->finalize (object);
}

static void
pv_live_origin_class_init (PvLiveOriginClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pv_live_origin_finalize;
  PV_ORIGIN_CLASS (klass)->stop = pv_live_origin_stop;
  PV_ORIGIN_CLASS (klass)->repeat = pv_live_origin_repeat;
}

static void
pv_live_origin_init (PvLiveOrigin *self)
{
  self->launch = g_cancellable_new ();
}
