#include "ui/capture/pv-save-bar.h"

#include <glib/gi18n.h>

#include "model/pv-pvcap.h"
#include "ui/pv-progress.h"

typedef struct
{
  PvSnapshot *snapshot;
  char *path;
} Save;

struct _PvSaveBar
{
  AdwBin parent_instance;

  PvProgress *progress; /* of the save under way */
  PvSnapshot *saved;
  GtkRevealer *revealer;
  GtkLabel *label;
  GtkProgressBar *bar;
};

G_DEFINE_FINAL_TYPE (PvSaveBar, pv_save_bar, ADW_TYPE_BIN)

static void
save_free (gpointer data)
{
  Save *save = data;

  pv_snapshot_unref (save->snapshot);
  g_free (save->path);
  g_free (save);
}

static void
save_in_thread (GTask *work, gpointer source G_GNUC_UNUSED, gpointer data, GCancellable *progress)
{
  const Save *save = data;
  GError *error = NULL;

  if (pv_pvcap_save (save->snapshot, save->path, pv_progress_report, progress, progress, &error))
    g_task_return_boolean (work, TRUE);
  else
    g_task_return_error (work, error);
}

static void
saved_cb (GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  PvSaveBar *self = g_task_get_source_object (task);
  const Save *save = g_task_get_task_data (G_TASK (result));
  GError *error = NULL;

  g_application_release (g_application_get_default ());
  if (g_task_get_cancellable (G_TASK (result)) == G_CANCELLABLE (self->progress))
    pv_save_bar_cancel (self);

  if (!g_task_propagate_boolean (G_TASK (result), &error))
    {
      g_task_return_error (task, error);
      return;
    }

  g_clear_pointer (&self->saved, pv_snapshot_unref);
  self->saved = pv_snapshot_ref (save->snapshot);
  g_task_return_boolean (task, TRUE);
}

static void
progress_cb (PvSaveBar *self, PvProgress *progress)
{
  if (progress == self->progress)
    gtk_progress_bar_set_fraction (self->bar, pv_progress_get_fraction (progress));
}

static void
show_start (PvSaveBar *self, const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *text = g_strdup_printf (_ ("Saving “%s”"), name);

  gtk_label_set_text (self->label, text);
  gtk_progress_bar_set_fraction (self->bar, 0);
  gtk_revealer_set_reveal_child (self->revealer, TRUE);
}

void
pv_save_bar_save_async (PvSaveBar *self, PvSnapshot *snapshot, const char *path,
                        GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) work = NULL;
  Save *save = g_new (Save, 1);

  pv_save_bar_cancel (self);
  self->progress = pv_progress_new ();
  g_signal_connect_object (self->progress, "changed", G_CALLBACK (progress_cb), self,
                           G_CONNECT_SWAPPED);
  show_start (self, path);

  /* The process stays until the temporary file is either in place or removed. */
  g_application_hold (g_application_get_default ());

  /* A task of its own, since a worker may drop the last reference and must not drop a widget. */
  work = g_task_new (NULL, G_CANCELLABLE (self->progress), saved_cb,
                     g_task_new (self, NULL, callback, data));
  *save = (Save){ pv_snapshot_ref (snapshot), g_strdup (path) };
  g_task_set_task_data (work, save, save_free);
  g_task_set_check_cancellable (work, FALSE);
  g_task_run_in_thread (work, save_in_thread);
}

gboolean
pv_save_bar_save_finish (PvSaveBar *self G_GNUC_UNUSED, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

void
pv_save_bar_cancel (PvSaveBar *self)
{
  if (self->progress == NULL)
    return;

  g_cancellable_cancel (G_CANCELLABLE (self->progress));
  g_clear_object (&self->progress);
  gtk_revealer_set_reveal_child (self->revealer, FALSE);
}

gboolean
pv_save_bar_is_saving (PvSaveBar *self)
{
  return self->progress != NULL;
}

PvSnapshot *
pv_save_bar_get_saved (PvSaveBar *self)
{
  return self->saved;
}

static void
pv_save_bar_finalize (GObject *object)
{
  g_clear_pointer (&PV_SAVE_BAR (object)->saved, pv_snapshot_unref);

  G_OBJECT_CLASS (pv_save_bar_parent_class)->finalize (object);
}

static void
pv_save_bar_class_init (PvSaveBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = pv_save_bar_finalize;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Profviewer/capture/pv-save-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, PvSaveBar, revealer);
  gtk_widget_class_bind_template_child (widget_class, PvSaveBar, label);
  gtk_widget_class_bind_template_child (widget_class, PvSaveBar, bar);
  gtk_widget_class_bind_template_callback (widget_class, pv_save_bar_cancel);
}

static void
pv_save_bar_init (PvSaveBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
