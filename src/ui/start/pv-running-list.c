#include "ui/start/pv-running-list.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "live/pv-announcements.h"
#include "ui/start/pv-launch-list.h"

#define CHECK_SECONDS 2

struct _PvRunningList
{
  AdwBin parent_instance;

  GtkListBox *list;
  GFileMonitor *monitor; /* NULL where the folder cannot be watched */
  guint n_listed;
  guint check_source;
};

G_DEFINE_FINAL_TYPE (PvRunningList, pv_running_list, ADW_TYPE_BIN)

static void
refill (PvRunningList *self)
{
  g_autoptr (GArray) programs = pv_announcements_list ();

  pv_launch_list_clear (self->list);
  for (guint i = 0; i < programs->len; i++)
    {
      const PvAnnouncement *program = &g_array_index (programs, PvAnnouncement, i);
      /* Translators: a process id, then an address. */
      g_autofree char *place =
          g_strdup_printf (_ ("Process %u · %s"), (guint) program->pid, program->address);

      pv_launch_list_add (self->list, "media-playback-start-symbolic", program->program, place,
                          "win.connect", g_variant_new_string (program->address));
    }
  self->n_listed = programs->len;
  gtk_widget_set_visible (GTK_WIDGET (self), programs->len > 0);
}

/* A crash changes no file, so a list that is on show is checked now and then. */
static gboolean
check_cb (gpointer data)
{
  PvRunningList *self = data;
  g_autoptr (GArray) programs = pv_announcements_list ();

  if (programs->len != self->n_listed)
    refill (self);
  return G_SOURCE_CONTINUE;
}

static void
map_cb (PvRunningList *self)
{
  self->check_source = g_timeout_add_seconds (CHECK_SECONDS, check_cb, self);
}

static void
unmap_cb (PvRunningList *self)
{
  g_clear_handle_id (&self->check_source, g_source_remove);
}

static void
pv_running_list_dispose (GObject *object)
{
  g_clear_object (&PV_RUNNING_LIST (object)->monitor);

  G_OBJECT_CLASS (pv_running_list_parent_class)->dispose (object);
}

static void
pv_running_list_class_init (PvRunningListClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = pv_running_list_dispose;
}

static void
pv_running_list_init (PvRunningList *self)
{
  g_autofree char *path = pv_announcements_dup_folder ();
  g_autoptr (GFile) folder = g_file_new_for_path (path);

  self->list = pv_launch_list_new ();
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->list));
  g_signal_connect (self, "map", G_CALLBACK (map_cb), NULL);
  g_signal_connect (self, "unmap", G_CALLBACK (unmap_cb), NULL);

  /* GIO would poll for a folder that does not exist. */
  g_mkdir (path, 0700);
  self->monitor = g_file_monitor_directory (folder, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (refill), self,
                             G_CONNECT_SWAPPED);
  refill (self);
}
