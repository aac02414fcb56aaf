#include "live/pv-connection.h"

#include "live/pv-mailbox.h"
#include "live/pv-receiver.h"

struct _PvConnection
{
  GObject parent_instance;
  PvAddress *address;
  GCancellable *cancellable;
  GSource *mailbox;
  PvRequestQueue *requests;
  PvStatus *status;
};

G_DEFINE_FINAL_TYPE (PvConnection, pv_connection, G_TYPE_OBJECT)

static guint updated_signal;
static guint state_changed_signal;

/* The cancellable of every connection whose thread still runs. */
static GSList *running;
static GMutex running_lock;
static GCond running_changed;

static void
status_cb (PvStatus *status, gpointer data)
{
  g_autoptr (PvConnection) self = g_object_ref (data);
  g_autoptr (PvStatus) previous = self->status;

  self->status = status;
  if (status->snapshot != NULL)
    g_signal_emit (self, updated_signal, 0);
  if (status->state != previous->state)
    g_signal_emit (self, state_changed_signal, 0);
}

static void
pv_connection_finalize (GObject *object)
{
  PvConnection *self = PV_CONNECTION (object);

  pv_connection_stop (self);
  g_source_destroy (self->mailbox);
  g_source_unref (self->mailbox);
  g_object_unref (self->cancellable);
  g_clear_pointer (&self->requests, pv_request_queue_unref);
  pv_address_free (self->address);
  pv_status_free (self->status);

  G_OBJECT_CLASS (pv_connection_parent_class)->finalize (object);
}

static void
pv_connection_class_init (PvConnectionClass *class)
{
  G_OBJECT_CLASS (class)->finalize = pv_connection_finalize;

  updated_signal = g_signal_new ("updated", PV_TYPE_CONNECTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  state_changed_signal = g_signal_new ("state-changed", PV_TYPE_CONNECTION, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
pv_connection_init (PvConnection *self)
{
  self->cancellable = g_cancellable_new ();
  self->mailbox = pv_mailbox_new (status_cb, self);
  self->status = g_new0 (PvStatus, 1);
}

static gpointer
receive_in_thread (gpointer receiver)
{
  GCancellable *cancellable = g_object_ref (pv_receiver_get_cancellable (receiver));

  pv_receiver_run (receiver);

  g_mutex_lock (&running_lock);
  running = g_slist_remove (running, cancellable);
  g_object_unref (cancellable);
  g_cond_broadcast (&running_changed);
  g_mutex_unlock (&running_lock);
  return NULL;
}

PvConnection *
pv_connection_new (const PvAddress *address, const PvConnectionOptions *options, GError **error)
{
  static const PvConnectionOptions defaults;
  g_autoptr (PvConnection) self = g_object_new (PV_TYPE_CONNECTION, NULL);
  PvReceiver *receiver;

  self->address = pv_address_copy (address);
  receiver = pv_receiver_new (address, options != NULL ? options : &defaults, self->mailbox,
                              self->cancellable, error);
  if (receiver == NULL)
    return NULL;

  self->requests = pv_request_queue_ref (pv_receiver_get_requests (receiver));
  g_mutex_lock (&running_lock);
  running = g_slist_prepend (running, self->cancellable);
  g_mutex_unlock (&running_lock);

  g_thread_unref (g_thread_new ("pv-receiver", receive_in_thread, receiver));
  return g_steal_pointer (&self);
}

void
pv_connection_stop (PvConnection *self)
{
  g_cancellable_cancel (self->cancellable);
}

void
pv_connection_request (PvConnection *self, PvRequestKind kind, const char *text)
{
  pv_request_queue_push (self->requests, kind, text);
}

gboolean
pv_connection_stop_all (double timeout_seconds)
{
  gint64 deadline_us = g_get_monotonic_time () + (gint64) (timeout_seconds * G_USEC_PER_SEC);
  gboolean have_ended;

  g_mutex_lock (&running_lock);
  for (const GSList *link = running; link != NULL; link = link->next)
    g_cancellable_cancel (link->data);
  while (running != NULL && g_cond_wait_until (&running_changed, &running_lock, deadline_us))
    continue;
  have_ended = running == NULL;
  g_mutex_unlock (&running_lock);
  return have_ended;
}

const PvAddress *
pv_connection_get_address (PvConnection *self)
{
  return self->address;
}

PvConnectionState
pv_connection_get_state (PvConnection *self)
{
  return self->status->state;
}

gboolean
pv_connection_is_finished (PvConnection *self)
{
  return self->status->state > PV_CONNECTION_LIVE;
}

const GError *
pv_connection_get_error (PvConnection *self)
{
  return self->status->error;
}

const char *
pv_connection_get_protocol (PvConnection *self)
{
  return self->status->protocol;
}

PvSnapshot *
pv_connection_get_snapshot (PvConnection *self)
{
  return self->status->snapshot;
}
