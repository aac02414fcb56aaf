/* Says why a pane is empty, and what to do. It fits where an AdwStatusPage does not. */
#pragma once

#include <gtk/gtk.h>

#define PV_TYPE_EMPTY_PANE (pv_empty_pane_get_type ())
G_DECLARE_FINAL_TYPE (PvEmptyPane, pv_empty_pane, PV, EMPTY_PANE, GtkBox)

void pv_empty_pane_set_text (PvEmptyPane *self, const char *heading, const char *advice);
