/* The pages under the timeline, with their switcher. */
#pragma once

#include <gtk/gtk.h>

#include "ui/pv-document.h"

/* Makes a page. What it appends to TOOLS is shown beside the switcher while the page is. */
typedef GtkWidget *(*PvPageFunc) (PvDocument *document, GtkBox *tools);

#define PV_TYPE_PAGE_DECK (pv_page_deck_get_type ())
G_DECLARE_FINAL_TYPE (PvPageDeck, pv_page_deck, PV, PAGE_DECK, GtkBox)

GtkWidget *pv_page_deck_new (PvDocument *document);
