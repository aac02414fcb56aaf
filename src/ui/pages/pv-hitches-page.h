#pragma once

#include <adwaita.h>

#include "ui/pv-document.h"

GtkWidget *pv_hitches_page_new (PvDocument *document, GtkBox *tools);
