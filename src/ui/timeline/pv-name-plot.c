#include "ui/timeline/pv-name-plot.h"

#include "ui/pv-runner.h"

#define VIEW_KEY "pv-name-plot"

struct _PvNamePlot
{
  GObject parent_instance;

  GtkWidget *view;
  PvRunner *runner;
  PvFrameSeries *series;
};

G_DEFINE_FINAL_TYPE (PvNamePlot, pv_name_plot, G_TYPE_OBJECT)

static guint changed_signal;

/* The threads come as input and not as the scope, so that selecting frames measures nothing. */
typedef struct
{
  const char *name;
  gboolean has_filter;
  guint32 n_threads;
  guint32 threads[];
} Input;

static gpointer
new_accumulator (void)
{
  return pv_frame_series_accumulator_new ();
}

static gpointer
measure (const PvRunRequest *request)
{
  const Input *input = request->input != NULL ? g_bytes_get_data (request->input, NULL) : NULL;
  g_autoptr (PvScope) scope = NULL;

  if (input == NULL || input->name == NULL)
    return NULL;

  scope = pv_scope_new (PV_RANGE_ALL, input->has_filter ? input->threads : NULL, input->n_threads);
  return pv_frame_series_accumulator_update (request->state, request->snapshot, input->name, scope,
                                             request->cancellable);
}

static void
show_series (GtkWidget *view, gpointer series)
{
  PvNamePlot *self = g_object_get_data (G_OBJECT (view), VIEW_KEY);

  if (series == self->series)
    return;

  g_clear_pointer (&self->series, pv_frame_series_free);
  self->series = series;
  gtk_widget_queue_draw (view);
  g_signal_emit (self, changed_signal, 0);
}

static const PvAnalysis analysis = {
  .run = measure,
  .free_result = (GDestroyNotify) pv_frame_series_free,
  .show = show_series,
  .new_state = new_accumulator,
  .free_state = (GDestroyNotify) pv_frame_series_accumulator_free,
  .ignores_scope = TRUE,
};

static void
ask (PvNamePlot *self, G_GNUC_UNUSED GParamSpec *spec, PvFocus *focus)
{
  guint32 n_threads = 0;
  const guint32 *threads = pv_focus_get_threads (focus, &n_threads);
  gsize size = sizeof (Input) + n_threads * sizeof *threads;
  g_autofree Input *input = g_malloc0 (size);

  *input = (Input){ pv_focus_get_name (focus), threads != NULL, n_threads };
  if (threads != NULL)
    memcpy (input->threads, threads, n_threads * sizeof *threads);
  show_series (self->view, NULL);
  pv_runner_set_input (self->runner, input, size);
}

PvNamePlot *
pv_name_plot_new (PvDocument *document, GtkWidget *view)
{
  PvNamePlot *self = g_object_new (PV_TYPE_NAME_PLOT, NULL);
  PvFocus *focus = pv_document_get_focus (document);

  self->view = view;
  g_object_set_data (G_OBJECT (view), VIEW_KEY, self);
  self->runner = pv_runner_new (&analysis, document, view);
  g_signal_connect_object (focus, "notify::name", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (focus, "notify::threads", G_CALLBACK (ask), self, G_CONNECT_SWAPPED);
  ask (self, NULL, focus);
  return self;
}

const PvFrameSeries *
pv_name_plot_get_series (PvNamePlot *self)
{
  return self->series;
}

static void
pv_name_plot_finalize (GObject *object)
{
  PvNamePlot *self = PV_NAME_PLOT (object);

  g_clear_object (&self->runner);
  g_clear_pointer (&self->series, pv_frame_series_free);
  G_OBJECT_CLASS (pv_name_plot_parent_class)->finalize (object);
}

static void
pv_name_plot_class_init (PvNamePlotClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pv_name_plot_finalize;
  changed_signal = g_signal_new ("changed", PV_TYPE_NAME_PLOT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
pv_name_plot_init (G_GNUC_UNUSED PvNamePlot *self)
{
}
