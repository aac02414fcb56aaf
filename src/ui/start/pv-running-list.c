#include "ui/start/pv-running-list.h"

#include <glib/gi18n.h>

#include "live/pv-announcements.h"
#include "live/pv-exit-watch.h"
#include "ui/start/pv-launch-list.h"

struct _PvRunningList
{
  AdwBin parent_instance;

  GtkListBox *list;
  GFileMonitor *monitor;   /* NULL where the folder cannot be watched */
  GPtrArray *exit_watches; /* a crash changes no file */
};

G_DEFINE_FINAL_TYPE (PvRunningList, pv_running_list, ADW_TYPE_BIN)

static void refill (PvRunningList *self);

static void
check_cb (gpointer data)
{
  PvRunningList *self = data;
  g_autoptr (GArray) programs = pv_announcements_list ();

  if (programs->len != self->exit_watches->len)
    refill (self);
}

static void
refill (PvRunningList *self)
{
  g_autoptr (GArray) programs = pv_announcements_list ();

  pv_launch_list_clear (self->list);
  g_ptr_array_set_size (self->exit_watches, 0);
  for (guint i = 0; i < programs->len; i++)
    {
      const PvAnnouncement *program = &g_array_index (programs, PvAnnouncement, i);
      /* Translators: a process id, then an address. */
      g_autofree char *place =
          g_strdup_printf (_ ("Process %u · %s"), (guint) program->pid, program->address);

      pv_launch_list_add (self->list, "media-playback-start-symbolic", program->program, place,
                          "win.connect", g_variant_new_string (program->address));
      g_ptr_array_add (self->exit_watches, pv_exit_watch_new (program->pid, check_cb, self));
    }
  gtk_widget_set_visible (GTK_WIDGET (self), programs->len > 0);
}

static void
pv_running_list_dispose (GObject *object)
{
  g_clear_object (&PV_RUNNING_LIST (object)->monitor);
  g_clear_pointer (&PV_RUNNING_LIST (object)->exit_watches, g_ptr_array_unref);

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
  self->exit_watches = g_ptr_array_new_with_free_func ((GDestroyNotify) pv_exit_watch_free);
  self->list = pv_launch_list_new ();
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->list));

  self->monitor = pv_announcements_watch ();
  if (self->monitor != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (refill), self,
                             G_CONNECT_SWAPPED);
  refill (self);
}
