#include "ui/widgets/pv-swatch.h"

#include <adwaita.h>

#include "timeline/pv-palette.h"

struct _PvSwatch
{
  GtkWidget parent_instance;

  PvColor light;
  PvColor dark;
};

G_DEFINE_FINAL_TYPE (PvSwatch, pv_swatch, GTK_TYPE_WIDGET)

void
pv_swatch_set_site (PvSwatch *self, const PvSite *site)
{
  PvColor light;

  gtk_widget_set_visible (GTK_WIDGET (self), site != NULL);
  if (site == NULL)
    return;

  light = pv_palette_get_site_color (pv_palette_get (FALSE), site);
  if (light != self->light)
    gtk_widget_queue_draw (GTK_WIDGET (self));
  self->light = light;
  self->dark = pv_palette_get_site_color (pv_palette_get (TRUE), site);
}

static float
get_channel (PvColor color, guint shift)
{
  return (float) (color >> shift & 0xff) / 0xff;
}

static void
pv_swatch_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  const PvSwatch *self = PV_SWATCH (widget);
  PvColor color =
      adw_style_manager_get_dark (adw_style_manager_get_default ()) ? self->dark : self->light;
  GdkRGBA fill = { get_channel (color, 16), get_channel (color, 8), get_channel (color, 0), 1 };

  gtk_snapshot_append_color (
      snapshot, &fill,
      &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget)));
}

static void
pv_swatch_class_init (PvSwatchClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->snapshot = pv_swatch_snapshot;
  gtk_widget_class_set_css_name (widget_class, "swatch");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
pv_swatch_init (PvSwatch *self)
{
  gtk_widget_set_valign (GTK_WIDGET (self), GTK_ALIGN_CENTER);
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}
