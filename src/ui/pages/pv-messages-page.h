/* The messages and instants of the scope, as a searchable list. Its rows are PvMessage. */
#pragma once

#include <adwaita.h>

#include "ui/pv-document.h"

#define PV_TYPE_MESSAGES_PAGE (pv_messages_page_get_type ())
G_DECLARE_FINAL_TYPE (PvMessagesPage, pv_messages_page, PV, MESSAGES_PAGE, AdwBin)

/* A PvPageFunc. */
GtkWidget *pv_messages_page_new (PvDocument *document, GtkBox *tools);
