/* Switches a live program's profiling on and off, as a whole and by group. It is hidden unless the
 * program reports its switches. Main thread. */
#pragma once

#include <gtk/gtk.h>

#include "live/pv-connection.h"

#define PV_TYPE_SWITCH_BUTTON (pv_switch_button_get_type ())
G_DECLARE_FINAL_TYPE (PvSwitchButton, pv_switch_button, PV, SWITCH_BUTTON, GtkBox)

/* CONNECTION may be NULL. */
void pv_switch_button_set_connection (PvSwitchButton *self, PvConnection *connection);
