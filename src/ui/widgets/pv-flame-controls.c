#include "ui/widgets/pv-flame-controls.h"

#include <glib/gi18n.h>

/* The scrollbar keeps its place, because the height that decides it is set during layout. */
static void
rows_changed_cb (GtkAdjustment *adjustment, GtkWidget *scrollbar)
{
  gtk_widget_set_opacity (scrollbar, gtk_adjustment_get_upper (adjustment)
                                         > gtk_adjustment_get_page_size (adjustment));
}

GtkWidget *
pv_flame_controls_new_scroller (PvFlameView *view)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkAdjustment *adjustment = pv_flame_view_get_adjustment (view);
  GtkWidget *scrollbar = gtk_scrollbar_new (GTK_ORIENTATION_VERTICAL, adjustment);

  gtk_box_append (GTK_BOX (box), GTK_WIDGET (view));
  gtk_box_append (GTK_BOX (box), scrollbar);
  gtk_widget_add_css_class (box, "view");
  g_signal_connect_object (adjustment, "changed", G_CALLBACK (rows_changed_cb), scrollbar, 0);
  return box;
}

static void
zoomed_cb (PvFlameView *view, GtkWidget *button)
{
  gtk_widget_set_sensitive (button, pv_flame_view_is_zoomed (view));
}

static void
zoom_out_cb (PvFlameView *view)
{
  gtk_widget_grab_focus (GTK_WIDGET (view));
  pv_flame_view_zoom_to (view, PV_NONE);
}

GtkWidget *
pv_flame_controls_new_zoom_out (PvFlameView *view)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "zoom-fit-best-symbolic", "has-frame", FALSE,
                    "sensitive", FALSE, "tooltip-text", _ ("Show the Whole Graph (Home)"), NULL);

  g_signal_connect_object (view, "zoomed", G_CALLBACK (zoomed_cb), button, 0);
  g_signal_connect_object (button, "clicked", G_CALLBACK (zoom_out_cb), view, G_CONNECT_SWAPPED);
  return button;
}
