/* Sets the focus's search, counts its matches and steps through them. */
#pragma once

#include <adwaita.h>

#include "ui/pv-document.h"

#define PV_TYPE_SEARCH_BAR (pv_search_bar_get_type ())
G_DECLARE_FINAL_TYPE (PvSearchBar, pv_search_bar, PV, SEARCH_BAR, AdwBin)

PvSearchBar *pv_search_bar_new (PvDocument *document);
/* Opens it with the keyboard in its entry, or closes it if the keyboard is there already. */
void pv_search_bar_toggle (PvSearchBar *self);
/* From the selected span, or else from the visible range. */
void pv_search_bar_step (PvSearchBar *self, gboolean forwards);
