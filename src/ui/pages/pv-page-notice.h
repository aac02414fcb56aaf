/* A line that tells what a page's figures leave out. It starts hidden. */
#pragma once

#include <adwaita.h>

GtkWidget *pv_page_notice_new (const char *text);
/* Puts a new one above the child of PAGE. */
GtkWidget *pv_page_notice_add (AdwBin *page, const char *text);

/* For pv_call_tree_is_coarse(). */
const char *pv_page_notice_describe_coarse (void);
