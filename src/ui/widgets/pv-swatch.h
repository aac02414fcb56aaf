/* A small square in the colour that a site has in the timeline. */
#pragma once

#include <gtk/gtk.h>

#include "model/pv-types.h"

#define PV_TYPE_SWATCH (pv_swatch_get_type ())
G_DECLARE_FINAL_TYPE (PvSwatch, pv_swatch, PV, SWATCH, GtkWidget)

/* SITE is not kept. NULL hides the swatch. */
void pv_swatch_set_site (PvSwatch *self, const PvSite *site);
