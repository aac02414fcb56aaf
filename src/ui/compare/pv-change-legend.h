/* Explains the colours of the differential flame graph. */
#pragma once

#include <gtk/gtk.h>

GtkWidget *pv_change_legend_new (void);
