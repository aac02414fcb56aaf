/* Carries the user's requests to a connection's thread, and wakes it. */
#pragma once

#include "live/pv-connection.h"

typedef struct PvRequestQueue PvRequestQueue;
typedef void (*PvRequestFunc) (PvRequestKind kind, const char *text, gpointer data);

/* CONTEXT is the one that the taking thread runs. Every call is for any thread. */
PvRequestQueue *pv_request_queue_new (GMainContext *context);
PvRequestQueue *pv_request_queue_ref (PvRequestQueue *self);
void pv_request_queue_unref (PvRequestQueue *self);

/* TEXT is copied, and may be NULL. */
void pv_request_queue_push (PvRequestQueue *self, PvRequestKind kind, const char *text);
/* Hands the oldest request to FUNC. FALSE when there is none. */
gboolean pv_request_queue_dispatch (PvRequestQueue *self, PvRequestFunc func, gpointer data);
