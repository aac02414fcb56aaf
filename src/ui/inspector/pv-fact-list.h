/* A section of the inspector: a heading over a list of facts. It hides when there are none. */
#pragma once

#include <gtk/gtk.h>

#include "ui/inspector/pv-facts.h"
#include "ui/pv-document.h"

#define PV_TYPE_FACT_LIST (pv_fact_list_get_type ())
G_DECLARE_FINAL_TYPE (PvFactList, pv_fact_list, PV, FACT_LIST, GtkBox)

/* With a DOCUMENT, each fact is a button that reveals its target there. */
PvFactList *pv_fact_list_new (PvDocument *document);
/* Nothing is kept, and either may be NULL. Rows are updated in place. */
void pv_fact_list_set (PvFactList *self, const char *heading, const GArray *facts);

/* Setting the same text would clear what the user has selected in a label. */
void pv_label_update (GtkWidget *label, const char *text);
