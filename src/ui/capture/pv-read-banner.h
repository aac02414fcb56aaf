/* Says that the document's file has failed, or was changed by another program. Else it is hidden.
 */
#pragma once

#include <gtk/gtk.h>

#include "ui/pv-document.h"

GtkWidget *pv_read_banner_new (PvDocument *document);
