#include "ui/pv-progress.h"

#define STEPS 1000

struct _PvProgress
{
  GCancellable parent_instance;

  int step;          /* atomic */
  int is_announcing; /* atomic */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (PvProgress, pv_progress, G_TYPE_CANCELLABLE)

static gboolean
announce_cb (gpointer data)
{
  PvProgress *self = data;

  g_atomic_int_set (&self->is_announcing, FALSE);
  g_signal_emit (self, changed_signal, 0);
  return G_SOURCE_REMOVE;
}

PvProgress *
pv_progress_new (void)
{
  return g_object_new (PV_TYPE_PROGRESS, NULL);
}

void
pv_progress_report (double fraction, gpointer self)
{
  PvProgress *progress = self;
  int step = (int) (CLAMP (fraction, 0.0, 1.0) * STEPS);

  if (g_atomic_int_exchange (&progress->step, step) != step
      && !g_atomic_int_exchange (&progress->is_announcing, TRUE))
    g_idle_add_full (G_PRIORITY_DEFAULT, announce_cb, g_object_ref (self), g_object_unref);
}

double
pv_progress_get_fraction (PvProgress *self)
{
  return (double) g_atomic_int_get (&self->step) / STEPS;
}

static void
pv_progress_class_init (PvProgressClass *klass)
{
  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
pv_progress_init (PvProgress *self G_GNUC_UNUSED)
{
}
