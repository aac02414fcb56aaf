/* Offers the runs that a crash left unsaved, and is hidden when there are none. It looks for them
 * on another thread. Recover activates "app.recover" with the spool's path.
 *
 *   "listed" (guint n_runs)   the rows are new
 */
#pragma once

#include <adwaita.h>

#define PV_TYPE_UNSAVED_LIST (pv_unsaved_list_get_type ())
G_DECLARE_FINAL_TYPE (PvUnsavedList, pv_unsaved_list, PV, UNSAVED_LIST, AdwBin)

void pv_unsaved_list_refresh (PvUnsavedList *self);

/* The list in a dialog, for a window whose start page is behind its tabs. */
void pv_unsaved_list_show_dialog (GtkWindow *parent);
