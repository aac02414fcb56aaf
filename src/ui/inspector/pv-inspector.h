/* The pane that describes a document's selected span, or the name in its focus. */
#pragma once

#include <adwaita.h>

#include "ui/pv-document.h"

#define PV_TYPE_INSPECTOR (pv_inspector_get_type ())
G_DECLARE_FINAL_TYPE (PvInspector, pv_inspector, PV, INSPECTOR, AdwBin)

GtkWidget *pv_inspector_new (PvDocument *document);
