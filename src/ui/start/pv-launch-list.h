/* A list whose rows each open something. */
#pragma once

#include <gtk/gtk.h>

GtkListBox *pv_launch_list_new (void);
void pv_launch_list_clear (GtkListBox *list);
/* NAME and PLACE may be any text. */
void pv_launch_list_add (GtkListBox *list, const char *icon, const char *name, const char *place,
                         const char *action, GVariant *target);
