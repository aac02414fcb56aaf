/* The inspector's part about all calls of a name: their histogram, and the slowest of them. */
#pragma once

#include <gtk/gtk.h>

#include "ui/pv-document.h"

#define PV_TYPE_CALLS_PANE (pv_calls_pane_get_type ())
G_DECLARE_FINAL_TYPE (PvCallsPane, pv_calls_pane, PV, CALLS_PANE, GtkBox)

/* It follows the name of DOCUMENT's focus. */
PvCallsPane *pv_calls_pane_new (PvDocument *document);
/* The duration of one call to rank among the others, or PV_AMOUNT_UNKNOWN. */
void pv_calls_pane_set_call (PvCallsPane *self, gint64 call_ns);
