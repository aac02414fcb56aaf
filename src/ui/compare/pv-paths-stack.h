/* Shows a view of a pairing's call paths, or says why there is nothing to show. */
#pragma once

#include "ui/compare/pv-pairing.h"

#include <gtk/gtk.h>

GtkWidget *pv_paths_stack_new (PvPairing *pairing, GtkWidget *content);
