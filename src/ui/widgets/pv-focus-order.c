#include "ui/widgets/pv-focus-order.h"

gboolean
pv_focus_children (GtkWidget *widget, GtkDirectionType direction)
{
  gboolean backwards =
      direction == GTK_DIR_TAB_BACKWARD || direction == GTK_DIR_UP || direction == GTK_DIR_LEFT;
  GtkWidget *child = gtk_widget_get_focus_child (widget);

  if (child == NULL)
    child = backwards ? gtk_widget_get_last_child (widget) : gtk_widget_get_first_child (widget);
  while (child != NULL
         && !(gtk_widget_get_mapped (child) && gtk_widget_child_focus (child, direction)))
    child = backwards ? gtk_widget_get_prev_sibling (child) : gtk_widget_get_next_sibling (child);
  return child != NULL;
}
