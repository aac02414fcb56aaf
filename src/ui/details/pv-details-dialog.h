/* What a tab's capture holds and what was wrong with it, with its frame marker and tick rate. */
#pragma once

#include "ui/capture/pv-capture-tab.h"

#define PV_TYPE_DETAILS_DIALOG (pv_details_dialog_get_type ())
G_DECLARE_FINAL_TYPE (PvDetailsDialog, pv_details_dialog, PV, DETAILS_DIALOG, AdwWindow)

/* TAB has data. */
GtkWindow *pv_details_dialog_new (GtkWindow *parent, PvCaptureTab *tab);
