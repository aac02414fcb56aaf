#include <glib/gi18n.h>

#include "model/pv-text.h"
#include "ui/timeline/pv-lanes-actions.h"

#define MAX_LABEL_CHARS 48
#define MAX_LISTED 24

static void
fill_menu (GtkMenuButton *button, gpointer area)
{
  const PvLayout *layout = pv_lanes_area_get_layout (area);
  const PvSnapshot *snapshot = pv_document_get_snapshot (pv_lanes_area_get_document (area));
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) groups = g_menu_new ();

  for (guint i = 0; i < MIN (layout->n_hidden, MAX_LISTED); i++)
    {
      g_autofree char *title = pv_group_dup_title (&(PvGroup){ .id = layout->hidden[i] }, snapshot);
      g_autofree char *name = pv_format_short_name (title, MAX_LABEL_CHARS);
      g_autoptr (GString) label = g_string_new (name);
      g_autoptr (GMenuItem) item = NULL;

      /* A lone underscore would become a mnemonic. */
      g_string_replace (label, "_", "__", 0);
      item = g_menu_item_new (label->str, NULL);
      g_menu_item_set_action_and_target (item, "lanes.show", "u", layout->hidden[i]);
      g_menu_append_item (groups, item);
    }
  g_menu_append (menu, _ ("Show Hidden Lanes"), "lanes.show-all");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (groups));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
update (GtkMenuButton *button, PvLanesArea *area)
{
  const PvLayout *layout = pv_lanes_area_get_layout (area);
  guint n_hidden = layout != NULL ? layout->n_hidden : 0;
  g_autofree char *label =
      g_strdup_printf (ngettext ("%u hidden", "%u hidden", n_hidden), n_hidden);

  if (g_strcmp0 (label, gtk_menu_button_get_label (button)) != 0)
    gtk_menu_button_set_label (button, label);
  gtk_widget_set_visible (GTK_WIDGET (button), n_hidden > 0);
}

GtkWidget *
pv_hidden_lanes_button_new (PvLanesArea *area)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_MENU_BUTTON, "halign", GTK_ALIGN_START, "valign", GTK_ALIGN_START,
                    "has-frame", FALSE, "visible", FALSE, "focus-on-click", FALSE, NULL);

  gtk_widget_add_css_class (button, "hidden-lanes");
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), fill_menu, area, NULL);
  g_signal_connect_object (area, "rearranged", G_CALLBACK (update), button, G_CONNECT_SWAPPED);
  return button;
}
