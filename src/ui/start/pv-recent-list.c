#include "ui/start/pv-recent-list.h"

#include "analysis/pv-units.h"
#include "ui/start/pv-recents.h"

struct _PvRecentList
{
  AdwBin parent_instance;

  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (PvRecentList, pv_recent_list, ADW_TYPE_BIN)

static GtkWidget *
create_label (const char *text)
{
  g_autofree char *safe = pv_format_name (text);

  return g_object_new (GTK_TYPE_LABEL, "label", safe, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                       "max-width-chars", 32, NULL);
}

static void
add_row (PvRecentList *self, const char *icon, const char *name, const char *place,
         const char *action, GVariant *target)
{
  GtkWidget *place_label = create_label (place);
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "spacing", 12, "margin-start", 12, "margin-end", 12,
                              "margin-top", 9, "margin-bottom", 9, NULL);

  g_object_set (place_label, "hexpand", TRUE, "halign", GTK_ALIGN_END, NULL);
  gtk_widget_add_css_class (place_label, "dim-label");
  gtk_box_append (box, gtk_image_new_from_icon_name (icon));
  gtk_box_append (box, create_label (name));
  gtk_box_append (box, place_label);
  gtk_list_box_append (self->list,
                       g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "action-target", target,
                                     "action-name", action, NULL));
}

static void
refill (PvRecentList *self)
{
  g_auto (GStrv) addresses = pv_recents_dup (pv_recents_get_default (), PV_RECENT_ADDRESS);
  g_auto (GStrv) paths = pv_recents_dup (pv_recents_get_default (), PV_RECENT_FILE);
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (self->list, 0)) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));

  for (gsize i = 0; addresses[i] != NULL; i++)
    add_row (self, "network-server-symbolic", addresses[i], "", "win.connect",
             g_variant_new_take_string (g_utf8_make_valid (addresses[i], -1)));

  for (gsize i = 0; paths[i] != NULL; i++)
    {
      g_autofree char *name = g_filename_display_basename (paths[i]);
      g_autofree char *folder = pv_describe_folder (paths[i]);

      add_row (self, "text-x-generic-symbolic", name, folder, "win.open-file",
               g_variant_new_bytestring (paths[i]));
    }

  gtk_widget_set_visible (GTK_WIDGET (self), addresses[0] != NULL || paths[0] != NULL);
}

static void
pv_recent_list_class_init (PvRecentListClass *klass G_GNUC_UNUSED)
{
}

static void
pv_recent_list_init (PvRecentList *self)
{
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "boxed-list");
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->list));

  g_signal_connect_object (pv_recents_get_default (), "changed", G_CALLBACK (refill), self,
                           G_CONNECT_SWAPPED);
  refill (self);
}
