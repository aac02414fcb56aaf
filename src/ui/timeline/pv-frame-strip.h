/* A bar per frame of a document, under a plot of the focus's name. A click goes to a frame, and a
 * drag selects a run of them. It asks for its height, and hides while there are no frames. */
#pragma once

#include <gtk/gtk.h>

#include "ui/pv-document.h"

#define PV_TYPE_FRAME_STRIP (pv_frame_strip_get_type ())
G_DECLARE_FINAL_TYPE (PvFrameStrip, pv_frame_strip, PV, FRAME_STRIP, GtkWidget)

/* DOCUMENT, which is also the "document" property, may be NULL. */
GtkWidget *pv_frame_strip_new (PvDocument *document);
/* Makes a height stand for the same time in both. Each has a document, and keeps it. */
void pv_frame_strip_share_scale (PvFrameStrip *self, PvFrameStrip *other);
