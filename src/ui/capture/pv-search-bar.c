#include "ui/capture/pv-search-bar.h"

#include <glib/gi18n.h>
#include <string.h>

#include "analysis/pv-search.h"
#include "analysis/pv-units.h"
#include "ui/pv-runner.h"

struct _PvSearchBar
{
  AdwBin parent_instance;

  PvDocument *document;
  PvRunner *counter; /* NULL while there is no search */
  GCancellable *stepping;
  GtkSearchBar *bar;
  GtkWidget *entry;
  GtkToggleButton *is_regex;
  GtkLabel *status;
};

G_DEFINE_FINAL_TYPE (PvSearchBar, pv_search_bar, ADW_TYPE_BIN)

static GRegex *
get_search (PvSearchBar *self)
{
  return pv_focus_get_search (pv_document_get_focus (self->document));
}

/* The input is the pattern of a search that has compiled. */
static gpointer
count_matches (const PvRunRequest *request)
{
  g_autoptr (GRegex) search = NULL;
  guint64 count;

  if (request->input == NULL)
    return NULL;
  search = pv_search_compile (g_bytes_get_data (request->input, NULL), TRUE, NULL);
  count = pv_search_count (request->snapshot, request->scope, search, request->cancellable);
  return g_memdup2 (&count, sizeof count);
}

static void
show_count (GtkWidget *view, gpointer result)
{
  g_autofree guint64 *count = result;
  g_autofree char *number = pv_format_integer (*count);
  g_autofree char *text = g_strdup_printf (ngettext ("%s match", "%s matches", *count), number);

  gtk_label_set_text (PV_SEARCH_BAR (view)->status, *count > 0 ? text : _ ("No matches"));
}

static const PvAnalysis counting = { .run = count_matches,
                                     .free_result = g_free,
                                     .show = show_count };

static void
stop_stepping (PvSearchBar *self)
{
  g_cancellable_cancel (self->stepping);
  g_clear_object (&self->stepping);
}

static void
update_search (PvSearchBar *self)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->entry));
  g_autoptr (GRegex) search = NULL;
  g_autoptr (GError) error = NULL;

  if (*text != '\0' && gtk_search_bar_get_search_mode (self->bar))
    search = pv_search_compile (text, gtk_toggle_button_get_active (self->is_regex), &error);
  stop_stepping (self);
  g_clear_object (&self->counter);
  pv_focus_set_search (pv_document_get_focus (self->document), search);

  gtk_widget_set_tooltip_text (GTK_WIDGET (self->status), error != NULL ? error->message : NULL);
  if (search == NULL)
    {
      gtk_label_set_text (self->status, error != NULL ? _ ("Invalid expression") : "");
      return;
    }
  self->counter = pv_runner_new (&counting, self->document, GTK_WIDGET (self));
  pv_runner_set_input (self->counter, g_regex_get_pattern (search),
                       strlen (g_regex_get_pattern (search)) + 1);
}

typedef struct
{
  PvSnapshot *snapshot;
  PvScope *scope;
  GRegex *search;
  gboolean forwards;
  PvPick from;
  PvPick match;
} Step;

static void
free_step (gpointer data)
{
  Step *step = data;

  pv_snapshot_unref (step->snapshot);
  g_clear_pointer (&step->scope, pv_scope_free);
  g_regex_unref (step->search);
  g_free (step);
}

static void
step_in_thread (GTask *task, G_GNUC_UNUSED gpointer source, gpointer data,
                GCancellable *cancellable)
{
  Step *step = data;

  g_task_return_boolean (task,
                         pv_search_step (step->snapshot, step->scope, step->search, &step->from,
                                         step->forwards, &step->match, cancellable));
}

/* The task does not hold the bar, which cancels it before going away. */
static void
stepped_cb (G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer data)
{
  const Step *step = g_task_get_task_data (G_TASK (result));
  PvSearchBar *self = data;

  if (g_task_propagate_boolean (G_TASK (result), NULL)
      && pv_snapshot_is_same_capture (step->snapshot, pv_document_get_snapshot (self->document)))
    pv_document_reveal_span (self->document, &step->match);
}

void
pv_search_bar_step (PvSearchBar *self, gboolean forwards)
{
  const PvPick *selected = pv_document_get_selected_span (self->document);
  PvRange visible = pv_document_get_visible_range (self->document);
  PvPick edge = { .start_ns = forwards ? visible.start_ns - 1 : visible.end_ns + 1,
                  .track = forwards ? PV_NONE : 0 };
  g_autoptr (GTask) task = NULL;
  Step *step;

  if (get_search (self) == NULL)
    return;
  step = g_new0 (Step, 1);
  step->snapshot = pv_snapshot_ref (pv_document_get_snapshot (self->document));
  step->scope = pv_document_dup_scope (self->document);
  step->search = g_regex_ref (get_search (self));
  step->forwards = forwards;
  step->from = selected != NULL ? *selected : edge;

  stop_stepping (self);
  self->stepping = g_cancellable_new ();
  task = g_task_new (NULL, self->stepping, stepped_cb, self);
  g_task_set_task_data (task, step, free_step);
  g_task_run_in_thread (task, step_in_thread);
}

void
pv_search_bar_toggle (PvSearchBar *self)
{
  gboolean opens = !gtk_search_bar_get_search_mode (self->bar)
                   || gtk_widget_get_focus_child (GTK_WIDGET (self)) == NULL;

  gtk_search_bar_set_search_mode (self->bar, opens);
  if (opens)
    gtk_widget_grab_focus (self->entry);
}

/* The keyboard would otherwise stay in an entry that is no longer there. */
static void
leave_cb (PvSearchBar *self)
{
  if (!gtk_search_bar_get_search_mode (self->bar))
    gtk_widget_grab_focus (gtk_widget_get_parent (GTK_WIDGET (self)));
}

PvSearchBar *
pv_search_bar_new (PvDocument *document)
{
  PvSearchBar *self = g_object_new (PV_TYPE_SEARCH_BAR, NULL);

  self->document = g_object_ref (document);
  return self;
}

static void
pv_search_bar_dispose (GObject *object)
{
  PvSearchBar *self = PV_SEARCH_BAR (object);

  stop_stepping (self);
  g_clear_object (&self->counter);

  G_OBJECT_CLASS (pv_search_bar_parent_class)->dispose (object);
  g_clear_object (&self->document);
}

static void
pv_search_bar_class_init (PvSearchBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pv_search_bar_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Profviewer/capture/pv-search-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, PvSearchBar, bar);
  gtk_widget_class_bind_template_child (widget_class, PvSearchBar, entry);
  gtk_widget_class_bind_template_child (widget_class, PvSearchBar, is_regex);
  gtk_widget_class_bind_template_child (widget_class, PvSearchBar, status);
  gtk_widget_class_bind_template_callback (widget_class, update_search);
}

static void
pv_search_bar_init (PvSearchBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_search_bar_connect_entry (self->bar, GTK_EDITABLE (self->entry));
  g_signal_connect_swapped (self->bar, "notify::search-mode-enabled", G_CALLBACK (leave_cb), self);
}
