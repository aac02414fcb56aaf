/* The console of a program that embeds Remotery, and the choice of the thread that gives frames. */
#pragma once

#include <gtk/gtk.h>

#include "live/pv-connection.h"

/* CONNECTION has data. */
GtkWidget *pv_remotery_bar_new (PvConnection *connection);
