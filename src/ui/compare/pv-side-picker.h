/* Chooses one side of a comparison: a capture, and a part of it. Main thread.
 *
 *   "changed" ()
 *   "open-file" ()   the user wants a file that is not in the list
 */
#pragma once

#include <adwaita.h>

#include "ui/origins/pv-origin.h"

#define PV_TYPE_SIDE_PICKER (pv_side_picker_get_type ())
G_DECLARE_FINAL_TYPE (PvSidePicker, pv_side_picker, PV, SIDE_PICKER, AdwPreferencesGroup)

/* ORIGINS holds PvOrigins, and may grow. Set it once. */
void pv_side_picker_set_origins (PvSidePicker *self, GListModel *origins);
/* Chooses the origin at POSITION: its selected range if it has one, or else all of it. */
void pv_side_picker_choose (PvSidePicker *self, guint position);
/* Narrows the choice to the frames from FIRST to LAST, which is included. */
void pv_side_picker_choose_frames (PvSidePicker *self, guint32 first, guint32 last);

/* NULL for none. */
PvOrigin *pv_side_picker_get_origin (PvSidePicker *self);
/* The origin's newest one; NULL while the choice cannot be compared. */
PvSnapshot *pv_side_picker_get_snapshot (PvSidePicker *self);
/* NULL for the whole capture. It needs a snapshot. */
PvScope *pv_side_picker_dup_scope (PvSidePicker *self);
