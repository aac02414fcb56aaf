#include "live/pv-mailbox.h"

typedef struct
{
  GSource source;
  PvStatus *newest; /* atomic */
  PvStatusFunc func;
  gpointer data;
} Mailbox;

void
pv_status_free (PvStatus *self)
{
  g_clear_pointer (&self->snapshot, pv_snapshot_unref);
  g_clear_error (&self->error);
  g_free (self);
}

static gboolean
dispatch (GSource *source, G_GNUC_UNUSED GSourceFunc callback, G_GNUC_UNUSED gpointer data)
{
  Mailbox *self = (Mailbox *) source;
  PvStatus *status;

  /* In this order, a status that is posted in between wakes the context again. */
  g_source_set_ready_time (source, -1);
  status = g_atomic_pointer_exchange (&self->newest, NULL);
  if (status != NULL)
    self->func (status, self->data);
  return G_SOURCE_CONTINUE;
}

static void
finalize (GSource *source)
{
  g_clear_pointer (&((Mailbox *) source)->newest, pv_status_free);
}

GSource *
pv_mailbox_new (PvStatusFunc func, gpointer data)
{
  static GSourceFuncs funcs = { .dispatch = dispatch, .finalize = finalize };
  Mailbox *self = (Mailbox *) g_source_new (&funcs, sizeof *self);

  self->func = func;
  self->data = data;
  g_source_attach (&self->source, g_main_context_get_thread_default ());
  return &self->source;
}

void
pv_mailbox_post (GSource *mailbox, PvStatus *status)
{
  g_autoptr (PvStatus) unread = g_atomic_pointer_exchange (&((Mailbox *) mailbox)->newest, status);

  if (unread == NULL)
    g_source_set_ready_time (mailbox, 0);
}
