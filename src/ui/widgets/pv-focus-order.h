#pragma once

#include <gtk/gtk.h>

/* The `focus` method of a container that overrides `grab_focus`. GTK's own calls that override when
 * no child takes the keyboard, which keeps Shift+Tab from ever leaving. */
gboolean pv_focus_children (GtkWidget *widget, GtkDirectionType direction);
