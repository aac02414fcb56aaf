#include "live/pv-request-queue.h"

struct PvRequestQueue
{
  GAsyncQueue *requests;
  GMainContext *context;
};

typedef struct
{
  PvRequestKind kind;
  char *text;
} Request;

static void
request_free (gpointer data)
{
  Request *request = data;

  g_free (request->text);
  g_free (request);
}

PvRequestQueue *
pv_request_queue_new (GMainContext *context)
{
  PvRequestQueue *self = g_atomic_rc_box_new (PvRequestQueue);

  self->requests = g_async_queue_new_full (request_free);
  self->context = g_main_context_ref (context);
  return self;
}

PvRequestQueue *
pv_request_queue_ref (PvRequestQueue *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  PvRequestQueue *self = data;

  g_async_queue_unref (self->requests);
  g_main_context_unref (self->context);
}

void
pv_request_queue_unref (PvRequestQueue *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

void
pv_request_queue_push (PvRequestQueue *self, PvRequestKind kind, const char *text)
{
  Request *request = g_new (Request, 1);

  *request = (Request){ kind, g_strdup (text) };
  g_async_queue_push (self->requests, request);
  g_main_context_wakeup (self->context);
}

gboolean
pv_request_queue_dispatch (PvRequestQueue *self, PvRequestFunc func, gpointer data)
{
  Request *request = g_async_queue_try_pop (self->requests);

  if (request == NULL)
    return FALSE;

  func (request->kind, request->text, data);
  request_free (request);
  return TRUE;
}
