/* Says that the document's tick rate is assumed, or that its figures are cycles. Else it is hidden.
 */
#pragma once

#include <gtk/gtk.h>

#include "ui/pv-document.h"

GtkWidget *pv_rate_banner_new (PvDocument *document);
