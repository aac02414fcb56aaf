#include "ui/capture/pv-rate-banner.h"

#include <glib/gi18n.h>

#include "analysis/pv-units.h"
#include "ui/details/pv-capture-facts.h"

static void
update (GtkLabel *label, GParamSpec *spec G_GNUC_UNUSED, PvDocument *document)
{
  PvSnapshot *snapshot = pv_document_get_snapshot (document);
  const char *source = pv_snapshot_get_property (snapshot, PV_PROPERTY_TICK_RATE_SOURCE);
  g_autofree char *markup = NULL;

  if (pv_unit_of_snapshot (snapshot) == PV_UNIT_CYCLES)
    markup = g_markup_printf_escaped ("<b>%s</b>\u2002%s", _ ("Figures Are in Cycles"),
                                      _ ("Set the processor’s clock rate to see times."));
  else if (g_strcmp0 (source, "assumed") == 0)
    {
      g_autofree char *rate = pv_capture_format_mhz (snapshot);
      g_autofree char *text = g_strdup_printf (
          _ ("The file does not state it. All times depend on the assumed %s MHz."), rate);

      markup = g_markup_printf_escaped ("<b>%s</b>\u2002%s", _ ("The Tick Rate Is Assumed"), text);
    }

  gtk_label_set_markup (label, markup != NULL ? markup : "");
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (label)), markup != NULL);
}

GtkWidget *
pv_rate_banner_new (PvDocument *document)
{
  GtkBox *row = g_object_new (GTK_TYPE_BOX, "spacing", 6, NULL);
  GtkLabel *label =
      g_object_new (GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 0.0, "wrap", TRUE, NULL);

  gtk_widget_add_css_class (GTK_WIDGET (row), "rate-banner");
  gtk_box_append (row, GTK_WIDGET (label));
  gtk_box_append (row, g_object_new (GTK_TYPE_BUTTON, "label", _ ("Set Rate…"), "valign",
                                     GTK_ALIGN_CENTER, "action-name", "win.details", NULL));

  g_signal_connect_object (document, "notify::snapshot", G_CALLBACK (update), label,
                           G_CONNECT_SWAPPED);
  update (label, NULL, document);
  return GTK_WIDGET (row);
}
