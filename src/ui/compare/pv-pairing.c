#include "ui/compare/pv-pairing.h"

#include "ui/compare/pv-call-pair.h"

/* Everything that a comparison in flight may touch, so that it can outlive the pairing. */
typedef struct
{
  PvPairing *pairing; /* NULL once that is gone; main thread only */
  GCancellable *cancellable;
  PvSnapshot *snapshots[PV_N_SIDES];
  PvScope *scopes[PV_N_SIDES];
  PvCompareOptions options;
  GStrv idle_names;
} Job;

struct _PvPairing
{
  GObject parent_instance;

  PvDocument *documents[PV_N_SIDES];
  char *titles[PV_N_SIDES];
  PvCompareOptions options;
  GStrv idle_names;
  gboolean is_placing;

  Job *job; /* one at a time: a cancelled one is replaced when it ends */
  PvComparison *comparison;
  GError *error;

  const PvChange *choice;
  GCancellable *call_search;
  /* These find the choice again in the next result. */
  gboolean has_choice;
  gboolean choice_is_path;
  guint64 choice_key;
};

enum
{
  SIDES_CHANGED,
  RESULT_CHANGED,
  CHOICE_CHANGED,
  SWAPPED,
  CALLS_REVEALED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (PvPairing, pv_pairing, G_TYPE_OBJECT)

static void start_job (PvPairing *self);

static void
job_free (Job *job)
{
  for (PvSide side = 0; side < PV_N_SIDES; side++)
    {
      pv_snapshot_unref (job->snapshots[side]);
      g_clear_pointer (&job->scopes[side], pv_scope_free);
    }
  g_strfreev (job->idle_names);
  g_object_unref (job->cancellable);
  g_free (job);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Job, job_free)

static void
compare_in_thread (GTask *task, G_GNUC_UNUSED gpointer source, gpointer data,
                   GCancellable *cancellable)
{
  const Job *job = data;
  PvCompareRun before = { job->snapshots[PV_SIDE_BEFORE], job->scopes[PV_SIDE_BEFORE] };
  PvCompareRun after = { job->snapshots[PV_SIDE_AFTER], job->scopes[PV_SIDE_AFTER] };
  GError *error = NULL;
  PvComparison *comparison =
      pv_comparison_new (&before, 1, &after, 1, &job->options, cancellable, &error);

  if (comparison != NULL)
    g_task_return_pointer (task, comparison, (GDestroyNotify) pv_comparison_unref);
  else
    g_task_return_error (task, error);
}

static const PvChange *
find_row (const PvComparison *comparison, gboolean is_path, guint64 key)
{
  guint32 n_names, n_paths, n_roots;
  const PvChange *names = pv_comparison_get_names (comparison, &n_names);
  const PvPathChange *paths = pv_comparison_get_paths (comparison, &n_paths, &n_roots);

  for (guint32 i = 0; i < (is_path ? n_paths : n_names); i++)
    {
      const PvChange *row = is_path ? &paths[i].change : &names[i];

      if (row->key == key)
        return row;
    }
  return NULL;
}

/* Takes over both, of which one or both are NULL. */
static void
set_result (PvPairing *self, PvComparison *comparison, GError *error)
{
  /* Views still point into it until they have heard of the new one. */
  G_GNUC_UNUSED g_autoptr (PvComparison) previous = self->comparison;
  gboolean had_choice = self->choice != NULL;

  g_clear_error (&self->error);
  self->error = error;
  self->comparison = comparison;
  self->choice = comparison != NULL && self->has_choice
                     ? find_row (comparison, self->choice_is_path, self->choice_key)
                     : NULL;
  g_signal_emit (self, signals[RESULT_CHANGED], 0);
  if (had_choice || self->choice != NULL)
    g_signal_emit (self, signals[CHOICE_CHANGED], 0);
}

static void
on_compared (G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (Job) job = data;
  PvPairing *self = job->pairing;
  PvComparison *comparison;
  GError *error = NULL;

  if (self == NULL)
    return;

  self->job = NULL;
  if (g_cancellable_is_cancelled (job->cancellable))
    {
      start_job (self);
      return;
    }
  comparison = g_task_propagate_pointer (G_TASK (result), &error);
  set_result (self, comparison, error);
}

static void
start_job (PvPairing *self)
{
  Job *job = g_new0 (Job, 1);
  g_autoptr (GTask) task = NULL;

  job->pairing = self;
  job->cancellable = g_cancellable_new ();
  job->idle_names = g_strdupv (self->idle_names);
  job->options = self->options;
  job->options.idle_names = (const char *const *) job->idle_names;
  for (PvSide side = 0; side < PV_N_SIDES; side++)
    {
      job->snapshots[side] = pv_snapshot_ref (pv_document_get_snapshot (self->documents[side]));
      job->scopes[side] = pv_document_dup_scope (self->documents[side]);
    }

  self->job = job;
  task = g_task_new (NULL, job->cancellable, on_compared, job);
  g_task_set_task_data (task, job, NULL);
  g_task_run_in_thread (task, compare_in_thread);
}

static void
compare_again (PvPairing *self)
{
  if (self->job != NULL)
    {
      g_cancellable_cancel (self->job->cancellable);
      return;
    }
  start_job (self);
  g_signal_emit (self, signals[RESULT_CHANGED], 0);
}

static void
cancel_call_search (PvPairing *self)
{
  g_cancellable_cancel (self->call_search);
  g_clear_object (&self->call_search);
}

static void
on_side_changed (PvPairing *self)
{
  if (self->is_placing)
    return;

  cancel_call_search (self);
  compare_again (self);
  g_signal_emit (self, signals[SIDES_CHANGED], 0);
}

/* Each capture interns its own names. NAME may be NULL. */
static void
focus_name (PvDocument *document, const char *name)
{
  PvSnapshot *snapshot = pv_document_get_snapshot (document);
  const char *interned = NULL;

  for (guint32 i = 0; name != NULL && interned == NULL && i < pv_snapshot_get_n_sites (snapshot);
       i++)
    if (g_str_equal (pv_snapshot_get_site (snapshot, i)->name, name))
      interned = pv_snapshot_get_site (snapshot, i)->name;
  pv_focus_set_name (pv_document_get_focus (document), interned);
}

static void
focus_name_on_both (PvPairing *self, const char *name)
{
  self->is_placing = TRUE;
  for (PvSide side = 0; side < PV_N_SIDES; side++)
    focus_name (self->documents[side], name);
  self->is_placing = FALSE;
}

static void
on_name_changed (PvPairing *self, G_GNUC_UNUSED GParamSpec *spec, PvFocus *focus)
{
  if (!self->is_placing)
    focus_name_on_both (self, pv_focus_get_name (focus));
}

static void
show_run (PvDocument *document, const PvCompareRun *run)
{
  PvRange range = pv_scope_get_range (run->scope);
  gboolean is_whole =
      range.start_ns == PV_RANGE_ALL.start_ns && range.end_ns == PV_RANGE_ALL.end_ns;

  pv_document_set_selected_span (document, NULL);
  pv_document_set_snapshot (document, run->snapshot);
  pv_document_set_selected_range (document, is_whole ? NULL : &range);
  pv_focus_set_threads (pv_document_get_focus (document),
                        run->scope != NULL ? run->scope->threads : NULL,
                        run->scope != NULL ? run->scope->n_threads : 0);
}

static void
add_side (PvPairing *self, PvSide side, const PvCompareRun *run, const char *title)
{
  PvDocument *document = pv_document_new ();
  PvFocus *focus = pv_document_get_focus (document);

  self->documents[side] = document;
  self->titles[side] = g_strdup (title);
  show_run (document, run);
  g_signal_connect_object (document, "notify::snapshot", G_CALLBACK (on_side_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "notify::selected-range", G_CALLBACK (on_side_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (focus, "notify::threads", G_CALLBACK (on_side_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (focus, "notify::name", G_CALLBACK (on_name_changed), self,
                           G_CONNECT_SWAPPED);
}

PvPairing *
pv_pairing_new (const PvCompareRun *before, const char *before_title, const PvCompareRun *after,
                const char *after_title)
{
  PvPairing *self = g_object_new (PV_TYPE_PAIRING, NULL);

  add_side (self, PV_SIDE_BEFORE, before, before_title);
  add_side (self, PV_SIDE_AFTER, after, after_title);
  start_job (self);
  return self;
}

PvDocument *
pv_pairing_get_document (PvPairing *self, PvSide side)
{
  return self->documents[side];
}

const char *
pv_pairing_get_title (PvPairing *self, PvSide side)
{
  return self->titles[side];
}

static void
copy_document (PvDocument *to, PvDocument *from)
{
  g_autoptr (PvScope) scope = pv_document_dup_scope (from);

  show_run (to, &(PvCompareRun){ pv_document_get_snapshot (from), scope });
  pv_document_set_visible_range (to, pv_document_get_visible_range (from));
  pv_document_set_selected_span (to, pv_document_get_selected_span (from));
  pv_focus_set_name (pv_document_get_focus (to), pv_focus_get_name (pv_document_get_focus (from)));
}

void
pv_pairing_swap (PvPairing *self)
{
  g_autoptr (PvDocument) spare = pv_document_new ();
  char *title = self->titles[PV_SIDE_BEFORE];

  self->titles[PV_SIDE_BEFORE] = self->titles[PV_SIDE_AFTER];
  self->titles[PV_SIDE_AFTER] = title;
  self->is_placing = TRUE;
  copy_document (spare, self->documents[PV_SIDE_BEFORE]);
  copy_document (self->documents[PV_SIDE_BEFORE], self->documents[PV_SIDE_AFTER]);
  copy_document (self->documents[PV_SIDE_AFTER], spare);
  self->is_placing = FALSE;

  cancel_call_search (self);
  if (self->job != NULL)
    g_cancellable_cancel (self->job->cancellable);
  else
    start_job (self);
  /* The old result would now say the opposite of the truth. */
  set_result (self, NULL, NULL);
  g_signal_emit (self, signals[SWAPPED], 0);
  g_signal_emit (self, signals[SIDES_CHANGED], 0);
}

gboolean
pv_pairing_is_placing (PvPairing *self)
{
  return self->is_placing;
}

const PvCompareOptions *
pv_pairing_get_options (PvPairing *self)
{
  return &self->options;
}

void
pv_pairing_set_options (PvPairing *self, const PvCompareOptions *options)
{
  /* OPTIONS may point to the present names. */
  G_GNUC_UNUSED g_auto (GStrv) previous = self->idle_names;

  self->idle_names = g_strdupv ((GStrv) options->idle_names);
  self->options = *options;
  self->options.idle_names = (const char *const *) self->idle_names;
  self->options.with_paths = TRUE;
  compare_again (self);
}

PvComparison *
pv_pairing_get_comparison (PvPairing *self)
{
  return self->comparison;
}

const GError *
pv_pairing_get_error (PvPairing *self)
{
  return self->error;
}

gboolean
pv_pairing_is_working (PvPairing *self)
{
  return self->job != NULL;
}

const PvChange *
pv_pairing_get_choice (PvPairing *self)
{
  return self->choice;
}

static void
on_calls_found (G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree PvCallPair *pair = pv_call_pair_find_finish (result);
  PvPairing *self = data;

  /* Finalizing cancels the search, so with a result the pairing is still there. */
  if (pair == NULL)
    return;

  self->is_placing = TRUE;
  for (PvSide side = 0; side < PV_N_SIDES; side++)
    {
      if (pair->has_call[side])
        pv_document_reveal_span (self->documents[side], &pair->calls[side]);
      else
        pv_document_set_selected_span (self->documents[side], NULL);
      pv_document_set_visible_range (self->documents[side], pair->views[side]);
    }
  self->is_placing = FALSE;
  g_signal_emit (self, signals[CALLS_REVEALED], 0);
}

void
pv_pairing_choose (PvPairing *self, const PvChange *change)
{
  g_return_if_fail (change == NULL || self->comparison != NULL);

  if (change == self->choice)
    return;

  cancel_call_search (self);
  self->choice = change;
  self->has_choice = change != NULL;
  focus_name_on_both (self, change != NULL ? change->name : NULL);
  if (change != NULL)
    {
      self->choice_key = change->key;
      self->choice_is_path = find_row (self->comparison, FALSE, change->key) != change;
      self->call_search = g_cancellable_new ();
      pv_call_pair_find_async (self->comparison, change, self->call_search, on_calls_found, self);
    }
  g_signal_emit (self, signals[CHOICE_CHANGED], 0);
}

static void
pv_pairing_finalize (GObject *object)
{
  PvPairing *self = PV_PAIRING (object);

  if (self->job != NULL)
    {
      self->job->pairing = NULL;
      g_cancellable_cancel (self->job->cancellable);
    }
  cancel_call_search (self);
  for (PvSide side = 0; side < PV_N_SIDES; side++)
    {
      g_object_unref (self->documents[side]);
      g_free (self->titles[side]);
    }
  g_strfreev (self->idle_names);
  g_clear_pointer (&self->comparison, pv_comparison_unref);
  g_clear_error (&self->error);
  G_OBJECT_CLASS (pv_pairing_parent_class)->finalize (object);
}

static void
pv_pairing_class_init (PvPairingClass *klass)
{
  static const char *const names[N_SIGNALS] = {
    [SIDES_CHANGED] = "sides-changed",   [RESULT_CHANGED] = "result-changed",
    [CHOICE_CHANGED] = "choice-changed", [SWAPPED] = "swapped",
    [CALLS_REVEALED] = "calls-revealed",
  };

  G_OBJECT_CLASS (klass)->finalize = pv_pairing_finalize;
  for (guint i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new (names[i], PV_TYPE_PAIRING, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 0);
}

static void
pv_pairing_init (PvPairing *self)
{
  self->options = PV_COMPARE_OPTIONS_DEFAULT;
  self->options.with_paths = TRUE;
}
