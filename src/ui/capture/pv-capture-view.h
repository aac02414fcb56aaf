/* All the views of one document, in their panes. Focusing it focuses the timeline. */
#pragma once

#include <gtk/gtk.h>

#include "ui/pv-document.h"

#define PV_TYPE_CAPTURE_VIEW (pv_capture_view_get_type ())
G_DECLARE_FINAL_TYPE (PvCaptureView, pv_capture_view, PV, CAPTURE_VIEW, GtkBox)

GtkWidget *pv_capture_view_new (PvDocument *document);
