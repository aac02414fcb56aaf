#pragma once

#include <adwaita.h>

#include "ui/pv-document.h"

/* A PvPageFunc. */
GtkWidget *pv_frames_page_new (PvDocument *document, GtkBox *tools);
