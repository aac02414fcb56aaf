#include "ui/start/pv-recent-list.h"

#include "ui/start/pv-launch-list.h"
#include "ui/start/pv-recents.h"

struct _PvRecentList
{
  AdwBin parent_instance;

  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (PvRecentList, pv_recent_list, ADW_TYPE_BIN)

static void
refill (PvRecentList *self)
{
  g_auto (GStrv) addresses = pv_recents_dup (pv_recents_get_default (), PV_RECENT_ADDRESS);
  g_auto (GStrv) paths = pv_recents_dup (pv_recents_get_default (), PV_RECENT_FILE);

  pv_launch_list_clear (self->list);
  for (gsize i = 0; addresses[i] != NULL; i++)
    pv_launch_list_add (self->list, "network-server-symbolic", addresses[i], "", "win.connect",
                        g_variant_new_take_string (g_utf8_make_valid (addresses[i], -1)));

  for (gsize i = 0; paths[i] != NULL; i++)
    {
      g_autofree char *name = g_filename_display_basename (paths[i]);
      g_autofree char *folder = pv_describe_folder (paths[i]);

      pv_launch_list_add (self->list, "text-x-generic-symbolic", name, folder, "win.open-file",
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
  self->list = pv_launch_list_new ();
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->list));

  g_signal_connect_object (pv_recents_get_default (), "changed", G_CALLBACK (refill), self,
                           G_CONNECT_SWAPPED);
  refill (self);
}
