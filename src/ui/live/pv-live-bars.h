/* The bars above a program's run: the offer to compare it with the last, and the controls of its
 * protocol. Each shows only while it applies. */
#pragma once

#include <gtk/gtk.h>

#include "ui/origins/pv-live-origin.h"

GtkWidget *pv_live_bars_new (PvLiveOrigin *origin);
