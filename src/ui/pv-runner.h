/* Keeps one analysis of a document up to date, off the main thread.
 *
 * It works only while its view is mapped. A new selection or input cancels the run in flight and
 * drops its result. New snapshots of a live capture let the run finish, and are taken up after a
 * rest that grows with the time that a run takes. Such runs have a low priority.
 */
#pragma once

#include <gtk/gtk.h>

#include "analysis/pv-scope.h"
#include "ui/pv-document.h"

/* Everything that a run may touch. */
typedef struct
{
  PvSnapshot *snapshot;
  PvScope *scope; /* see pv_document_dup_scope() */
  GBytes *input;  /* see pv_runner_set_input() */
  gpointer state; /* passed from run to run, which never overlap */
  GCancellable *cancellable;
} PvRunRequest;

typedef struct
{
  /* Called on another thread. Once cancelled it may return NULL. */
  gpointer (*run) (const PvRunRequest *request);
  GDestroyNotify free_result;
  /* Called on the main thread. It takes RESULT over. */
  void (*show) (GtkWidget *view, gpointer result);
  /* May be NULL. Tells whether the view is on show with the answer to an older question. */
  void (*set_outdated) (GtkWidget *view, gboolean outdated);
  /* Both may be NULL. */
  gpointer (*new_state) (void);
  GDestroyNotify free_state;
  gboolean ignores_scope;
} PvAnalysis;

#define PV_TYPE_RUNNER (pv_runner_get_type ())
G_DECLARE_FINAL_TYPE (PvRunner, pv_runner, PV, RUNNER, GObject)

/* ANALYSIS is static. VIEW owns the runner, and drops it when it is disposed. */
PvRunner *pv_runner_new (const PvAnalysis *analysis, PvDocument *document, GtkWidget *view);
/* The view's own parameters, which are copied. DATA may be NULL for none. */
void pv_runner_set_input (PvRunner *self, gconstpointer data, gsize size);
