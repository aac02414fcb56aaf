/* Edits a document's frame budget, as a time or as a rate. */
#pragma once

#include <gtk/gtk.h>

#include "ui/pv-document.h"

#define PV_TYPE_BUDGET_ENTRY (pv_budget_entry_get_type ())
G_DECLARE_FINAL_TYPE (PvBudgetEntry, pv_budget_entry, PV, BUDGET_ENTRY, GtkBox)

GtkWidget *pv_budget_entry_new (PvDocument *document);
