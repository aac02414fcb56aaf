#include "ui/pv-runner.h"

#include <unistd.h>

#define MIN_REST_MS 250
#define MAX_REST_MS 5000
/* An analysis with a state reads only what is new, so a longer rest just makes its next run longer.
 */
#define MAX_INCREMENTAL_REST_MS 1000
/* So that following a live capture takes about a quarter of a core. */
#define REST_PER_WORK 3
/* Receiving and drawing come first when the cores are short. */
#define LIVE_NICENESS 10

/* A run owns the state while it is in flight, so it can outlive the runner. */
typedef struct
{
  const PvAnalysis *analysis;
  PvRunner *runner; /* NULL once that is gone */
  PvRunRequest request;
  gint64 started_us;
  gboolean is_live;
} Run;

struct _PvRunner
{
  GObject parent_instance;

  const PvAnalysis *analysis;
  PvDocument *document;
  GtkWidget *view;
  GBytes *input;
  gpointer state;
  Run *run;
  guint rest_source;
  gboolean is_due;
  gboolean is_outdated;
};

G_DEFINE_FINAL_TYPE (PvRunner, pv_runner, G_TYPE_OBJECT)

static void start_if_due (PvRunner *self);

static void
run_free (Run *run)
{
  if (run->request.state != NULL)
    run->analysis->free_state (run->request.state);
  pv_snapshot_unref (run->request.snapshot);
  g_clear_pointer (&run->request.scope, pv_scope_free);
  g_clear_pointer (&run->request.input, g_bytes_unref);
  g_object_unref (run->request.cancellable);
  g_free (run);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Run, run_free)

/* A spinner keeps the frame clock running even on a hidden page. */
static void
show_outdated (PvRunner *self)
{
  if (self->analysis->set_outdated != NULL)
    self->analysis->set_outdated (self->view,
                                  self->is_outdated && gtk_widget_get_mapped (self->view));
}

static void
set_outdated (PvRunner *self, gboolean outdated)
{
  self->is_outdated = outdated;
  show_outdated (self);
}

/* A thread of its own, because a pool's thread could not regain its priority. On Linux, niceness
 * belongs to the thread. */
static gpointer
run_in_thread (gpointer data)
{
  g_autoptr (GTask) task = data;
  const Run *run = g_task_get_task_data (task);
  G_GNUC_UNUSED int niceness = run->is_live ? nice (LIVE_NICENESS) : 0;
  gpointer result = run->analysis->run (&run->request);

  g_task_return_pointer (task, result, result != NULL ? run->analysis->free_result : NULL);
  return NULL;
}

static void
rested_cb (gpointer data)
{
  PvRunner *self = data;

  self->rest_source = 0;
  start_if_due (self);
}

static guint
choose_rest_ms (const PvRunner *self, gint64 work_ms)
{
  gint64 max_ms = self->state != NULL ? MAX_INCREMENTAL_REST_MS : MAX_REST_MS;

  return (guint) CLAMP (work_ms * REST_PER_WORK, MIN_REST_MS, max_ms);
}

static void
finished_cb (GObject *source G_GNUC_UNUSED, GAsyncResult *task, gpointer data)
{
  g_autoptr (Run) run = data;
  PvRunner *self = run->runner;
  gint64 work_ms = (g_get_monotonic_time () - run->started_us) / G_TIME_SPAN_MILLISECOND;

  if (self == NULL)
    return;

  self->run = NULL;
  self->state = g_steal_pointer (&run->request.state);
  if (g_cancellable_is_cancelled (run->request.cancellable))
    {
      start_if_due (self);
      return;
    }

  self->rest_source = g_timeout_add_once (choose_rest_ms (self, work_ms), rested_cb, self);
  set_outdated (self, FALSE);
  self->analysis->show (self->view, g_task_propagate_pointer (G_TASK (task), NULL));
}

static Run *
run_new (PvRunner *self)
{
  Run *run = g_new0 (Run, 1);

  run->analysis = self->analysis;
  run->runner = self;
  run->started_us = g_get_monotonic_time ();
  run->is_live = pv_document_get_live (self->document);
  run->request.snapshot = pv_snapshot_ref (pv_document_get_snapshot (self->document));
  run->request.state = g_steal_pointer (&self->state);
  run->request.cancellable = g_cancellable_new ();
  if (!self->analysis->ignores_scope)
    run->request.scope = pv_document_dup_scope (self->document);
  if (self->input != NULL)
    run->request.input = g_bytes_ref (self->input);
  return run;
}

static void
start_if_due (PvRunner *self)
{
  GTask *task;

  if (!self->is_due || self->run != NULL || self->rest_source != 0
      || !gtk_widget_get_mapped (self->view) || pv_document_get_snapshot (self->document) == NULL)
    return;

  self->is_due = FALSE;
  self->run = run_new (self);
  task = g_task_new (NULL, self->run->request.cancellable, finished_cb, self->run);
  g_task_set_task_data (task, self->run, NULL);
  g_thread_unref (g_thread_new ("pv-analysis", run_in_thread, task));
}

static void
restart (PvRunner *self)
{
  if (self->run != NULL)
    g_cancellable_cancel (self->run->request.cancellable);
  g_clear_handle_id (&self->rest_source, g_source_remove);
  self->is_due = TRUE;
  set_outdated (self, TRUE);
  start_if_due (self);
}

static void
snapshot_cb (PvRunner *self)
{
  self->is_due = TRUE;
  if (pv_document_get_live (self->document))
    start_if_due (self);
  else
    restart (self);
}

PvRunner *
pv_runner_new (const PvAnalysis *analysis, PvDocument *document, GtkWidget *view)
{
  PvRunner *self = g_object_new (PV_TYPE_RUNNER, NULL);

  self->analysis = analysis;
  self->document = g_object_ref (document);
  self->view = view;
  if (analysis->new_state != NULL)
    self->state = analysis->new_state ();

  g_signal_connect_object (document, "notify::snapshot", G_CALLBACK (snapshot_cb), self,
                           G_CONNECT_SWAPPED);
  if (!analysis->ignores_scope)
    {
      g_signal_connect_object (document, "notify::selected-range", G_CALLBACK (restart), self,
                               G_CONNECT_SWAPPED);
      g_signal_connect_object (pv_document_get_focus (document), "notify::threads",
                               G_CALLBACK (restart), self, G_CONNECT_SWAPPED);
    }
  g_signal_connect_object (view, "map", G_CALLBACK (start_if_due), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object (view, "map", G_CALLBACK (show_outdated), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object (view, "unmap", G_CALLBACK (show_outdated), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  restart (self);
  return self;
}

void
pv_runner_set_input (PvRunner *self, gconstpointer data, gsize size)
{
  g_clear_pointer (&self->input, g_bytes_unref);
  if (data != NULL)
    self->input = g_bytes_new (data, size);
  restart (self);
}

static void
pv_runner_finalize (GObject *object)
{
  PvRunner *self = PV_RUNNER (object);

  if (self->run != NULL)
    {
      self->run->runner = NULL;
      g_cancellable_cancel (self->run->request.cancellable);
    }
  if (self->state != NULL)
    self->analysis->free_state (self->state);
  g_clear_handle_id (&self->rest_source, g_source_remove);
  g_clear_pointer (&self->input, g_bytes_unref);
  g_object_unref (self->document);

  G_OBJECT_CLASS (pv_runner_parent_class)->finalize (object);
}

static void
pv_runner_class_init (PvRunnerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pv_runner_finalize;
}

static void
pv_runner_init (PvRunner *self G_GNUC_UNUSED)
{
}
