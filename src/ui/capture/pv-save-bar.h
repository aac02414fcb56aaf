/* Saves a snapshot on another thread, and shows the progress and Cancel meanwhile. */
#pragma once

#include <adwaita.h>

#include "model/pv-snapshot.h"

#define PV_TYPE_SAVE_BAR (pv_save_bar_get_type ())
G_DECLARE_FINAL_TYPE (PvSaveBar, pv_save_bar, PV, SAVE_BAR, AdwBin)

/* Cancels a save that is under way. A file at PATH stays as it is unless the save succeeds. */
void pv_save_bar_save_async (PvSaveBar *self, PvSnapshot *snapshot, const char *path,
                             GAsyncReadyCallback callback, gpointer data);
gboolean pv_save_bar_save_finish (PvSaveBar *self, GAsyncResult *result, GError **error);
void pv_save_bar_cancel (PvSaveBar *self);

gboolean pv_save_bar_is_saving (PvSaveBar *self);
/* The snapshot of the last save that succeeded, or NULL. */
PvSnapshot *pv_save_bar_get_saved (PvSaveBar *self);
