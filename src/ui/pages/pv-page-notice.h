/* Small warnings in the page bar that a page's figures are incomplete. Each starts hidden. */
#pragma once

#include <gtk/gtk.h>

/* For a range whose detail went to keep within the disk budget. */
GtkWidget *pv_page_notice_new_let_go (void);
/* See pv_call_tree_is_coarse(). */
GtkWidget *pv_page_notice_new_coarse (void);
