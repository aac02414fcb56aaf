#pragma once

#include <adwaita.h>

#include "ui/pv-document.h"

/* A PvPageFunc. */
GtkWidget *pv_cores_page_new (PvDocument *document, GtkBox *tools);
