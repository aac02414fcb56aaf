/* Starts profviewer-demo, from the build tree or from where it is installed. */
#pragma once

#include "live/pv-address.h"

/* A running demo. It ends when this is freed or this process ends, however that happens. */
typedef struct PvDemo PvDemo;

/* ARGUMENTS, which may be NULL, are further options of the demo. */
void pv_demo_launch_async (const char *const *arguments, GCancellable *cancellable,
                           GAsyncReadyCallback callback, gpointer data);
PvDemo *pv_demo_launch_finish (GAsyncResult *result, GError **error);

/* The demo is listening there. */
const PvAddress *pv_demo_get_address (const PvDemo *self);
/* Does not wait. */
void pv_demo_free (PvDemo *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvDemo, pv_demo_free)
