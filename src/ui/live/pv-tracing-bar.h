/* What a DevTools endpoint traces, and how. A change starts a new run. */
#pragma once

#include <gtk/gtk.h>

#include "ui/origins/pv-live-origin.h"

/* ORIGIN has data. */
GtkWidget *pv_tracing_bar_new (PvLiveOrigin *origin);
