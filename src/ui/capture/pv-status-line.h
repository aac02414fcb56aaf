/* A document's size, frame rate and losses, and what to know before trusting its figures. */
#pragma once

#include <gtk/gtk.h>

#include "ui/pv-document.h"

#define PV_TYPE_STATUS_LINE (pv_status_line_get_type ())
G_DECLARE_FINAL_TYPE (PvStatusLine, pv_status_line, PV, STATUS_LINE, GtkBox)

GtkWidget *pv_status_line_new (PvDocument *document);
