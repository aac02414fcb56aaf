#include "ui/origins/pv-file-origin.h"

#include <glib/gi18n.h>

#include "formats/pv-import.h"
#include "ui/origins/pv-damage-watch.h"
#include "ui/pv-progress.h"
#include "ui/start/pv-recents.h"

struct _PvFileOrigin
{
  PvOrigin parent_instance;

  char *path;
  PvProgress *progress;
};

G_DEFINE_FINAL_TYPE (PvFileOrigin, pv_file_origin, PV_TYPE_ORIGIN)

static gboolean
is_standard_input (const char *path)
{
  return g_str_equal (path, "-");
}

static void
load_in_thread (GTask *task, gpointer source G_GNUC_UNUSED, gpointer path, GCancellable *progress)
{
  const char *paths[] = { path, NULL };
  PvImportOptions options = { .progress = pv_progress_report,
                              .progress_data = progress,
                              .cancellable = progress };
  GError *error = NULL;
  PvSnapshot *snapshot = pv_import (paths, &options, &error);

  if (snapshot != NULL)
    g_task_return_pointer (task, snapshot, (GDestroyNotify) pv_snapshot_unref);
  else
    g_task_return_error (task, error);
}

static void
loaded_cb (GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
  g_autoptr (PvFileOrigin) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (PvSnapshot) snapshot = g_task_propagate_pointer (G_TASK (result), &error);
  PvOrigin *origin = PV_ORIGIN (self);

  if (snapshot == NULL)
    {
      pv_origin_set_state (origin, PV_ORIGIN_FAILED, _ ("Could Not Open the File"), error->message);
      return;
    }

  if (!is_standard_input (self->path))
    pv_recents_add (pv_recents_get_default (), PV_RECENT_FILE, self->path);
  pv_document_set_snapshot (pv_origin_get_document (origin), snapshot);
  pv_damage_watch_attach (pv_origin_get_document (origin));
  pv_origin_set_state (origin, PV_ORIGIN_STORED, NULL, NULL);
}

static void
progress_cb (PvOrigin *origin, PvProgress *progress)
{
  pv_origin_set_fraction (origin, pv_progress_get_fraction (progress));
}

static void
set_names (PvFileOrigin *self)
{
  g_autofree char *name = g_filename_display_basename (self->path);
  g_autofree char *folder = pv_describe_folder (self->path);

  if (is_standard_input (self->path))
    pv_origin_set_names (PV_ORIGIN (self), _ ("Standard Input"), NULL);
  else
    pv_origin_set_names (PV_ORIGIN (self), name, folder);
}

PvOrigin *
pv_file_origin_new (const char *path)
{
  PvFileOrigin *self = g_object_new (PV_TYPE_FILE_ORIGIN, NULL);
  PvOrigin *origin = PV_ORIGIN (self);
  g_autoptr (GTask) task =
      g_task_new (NULL, G_CANCELLABLE (self->progress), loaded_cb, g_object_ref (self));

  self->path = is_standard_input (path) ? g_strdup (path) : g_canonicalize_filename (path, NULL);
  set_names (self);
  pv_origin_set_state (origin, PV_ORIGIN_WORKING, _ ("Opening…"),
                       pv_origin_get_status (origin)->title);

  g_task_set_task_data (task, g_strdup (self->path), g_free);
  g_task_run_in_thread (task, load_in_thread);
  return origin;
}

const char *
pv_file_origin_get_path (PvFileOrigin *self)
{
  return is_standard_input (self->path) ? NULL : self->path;
}

static void
pv_file_origin_stop (PvOrigin *origin)
{
  g_cancellable_cancel (G_CANCELLABLE (PV_FILE_ORIGIN (origin)->progress));
}

static PvOrigin *
pv_file_origin_repeat (PvOrigin *origin)
{
  return pv_file_origin_new (PV_FILE_ORIGIN (origin)->path);
}

static void
pv_file_origin_finalize (GObject *object)
{
  PvFileOrigin *self = PV_FILE_ORIGIN (object);

  g_object_unref (self->progress);
  g_free (self->path);

  G_OBJECT_CLASS (pv_file_origin_parent_class)->finalize (object);
}

static void
pv_file_origin_class_init (PvFileOriginClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pv_file_origin_finalize;
  PV_ORIGIN_CLASS (klass)->stop = pv_file_origin_stop;
  PV_ORIGIN_CLASS (klass)->repeat = pv_file_origin_repeat;
}

static void
pv_file_origin_init (PvFileOrigin *self)
{
  self->progress = pv_progress_new ();
  g_signal_connect_object (self->progress, "changed", G_CALLBACK (progress_cb), self,
                           G_CONNECT_SWAPPED);
}
