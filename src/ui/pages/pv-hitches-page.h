/* The slow frames of the scope, grouped by cause. Its tree's rows are PvHitchRow. */
#pragma once

#include <adwaita.h>

#include "ui/pv-document.h"

#define PV_TYPE_HITCHES_PAGE (pv_hitches_page_get_type ())
G_DECLARE_FINAL_TYPE (PvHitchesPage, pv_hitches_page, PV, HITCHES_PAGE, AdwBin)

/* A PvPageFunc. */
GtkWidget *pv_hitches_page_new (PvDocument *document, GtkBox *tools);
