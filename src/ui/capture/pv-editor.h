/* Changes what a tab's capture holds, with the work on the tab's save bar. Each change keeps the
 * earlier ones, and one that fails or is cancelled leaves the capture as it was. Main thread.
 *
 *   "failed" (const char *heading, const char *message)
 */
#pragma once

#include "ui/capture/pv-save-bar.h"
#include "ui/origins/pv-origin.h"

#define PV_TYPE_EDITOR (pv_editor_get_type ())
G_DECLARE_FINAL_TYPE (PvEditor, pv_editor, PV, EDITOR, GObject)

/* BAR is borrowed, and must exist whenever a change is asked for. */
PvEditor *pv_editor_new (PvOrigin *origin, PvSaveBar *bar);

/* The changes need a capture that has data and is not live. PATHS ends with NULL. */
void pv_editor_add_files (PvEditor *self, const char *const *paths);
/* NULL brings back the frames that were recorded. */
void pv_editor_set_marker (PvEditor *self, const char *marker);
/* Reads the files again, so it needs pv_editor_can_reread(). */
void pv_editor_set_rate (PvEditor *self, guint64 ticks_per_second);

/* Ends with NULL, and is never NULL. */
const char *const *pv_editor_get_added (PvEditor *self);
const char *pv_editor_get_marker (PvEditor *self);
gboolean pv_editor_can_reread (PvEditor *self);
gboolean pv_editor_is_busy (PvEditor *self);
