/* A button with a searchable check list of threads, which sets those of the document's focus.
 * With none checked, every thread counts. */
#pragma once

#include <adwaita.h>

#include "ui/pv-document.h"

#define PV_TYPE_THREAD_FILTER (pv_thread_filter_get_type ())
G_DECLARE_FINAL_TYPE (PvThreadFilter, pv_thread_filter, PV, THREAD_FILTER, AdwBin)

GtkWidget *pv_thread_filter_new (PvDocument *document);
