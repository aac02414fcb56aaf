#include "ui/inspector/pv-inspector.h"

#include <glib/gi18n.h>

#include "ui/inspector/pv-calls-pane.h"
#include "ui/inspector/pv-fact-list.h"
#include "ui/inspector/pv-span-facts.h"
#include "ui/pv-runner.h"
#include "ui/widgets/pv-empty-pane.h"
#include "ui/widgets/pv-swatch.h"

struct _PvInspector
{
  AdwBin parent_instance;

  PvDocument *document;
  PvRunner *runner;
  GtkStack *stack;
  PvEmptyPane *empty;
  PvSwatch *swatch;
  GtkWidget *title;
  GtkScrolledWindow *scroller;
  GtkBox *content;
  PvFactList *sections[PV_N_SECTIONS];
  PvCallsPane *calls;
};

typedef struct
{
  const char *name; /* when it is NULL, the span */
  PvPick span;
} Subject;

G_DEFINE_FINAL_TYPE (PvInspector, pv_inspector, ADW_TYPE_BIN)

static const char *
get_heading (const PvSpanFacts *span, PvSection section)
{
  switch (section)
    {
    case PV_SECTION_PLACE:
      return _ ("Context");
    case PV_SECTION_ARGUMENTS:
      return _ ("Arguments");
    case PV_SECTION_PARENT:
      return _ ("Parent");
    case PV_SECTION_CHILDREN:
      return span->has_more_children ? _ ("Largest Children") : _ ("Children");
    default:
      return NULL;
    }
}

static void
show_facts (GtkWidget *view, gpointer result)
{
  PvInspector *self = PV_INSPECTOR (view);
  g_autoptr (PvSpanFacts) span = result;

  gtk_stack_set_visible_child_name (self->stack, span != NULL ? "span" : "empty");
  if (span == NULL)
    return;

  pv_swatch_set_site (self->swatch, span->site);
  /* Going through the calls of one name keeps their list in place. */
  if (!g_str_equal (gtk_label_get_text (GTK_LABEL (self->title)), span->title))
    gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
  pv_label_update (self->title, span->title);
  for (int section = 0; section < PV_N_SECTIONS; section++)
    pv_fact_list_set (self->sections[section], get_heading (span, section),
                      span->sections[section]);
  pv_calls_pane_set_call (self->calls, span->call_ns);
  gtk_widget_set_visible (
      GTK_WIDGET (self->calls),
      span->has_calls && pv_focus_get_name (pv_document_get_focus (self->document)) != NULL);
}

static gpointer
gather_facts (const PvRunRequest *request)
{
  const Subject *subject;

  if (request->input == NULL)
    return NULL;

  subject = g_bytes_get_data (request->input, NULL);
  if (subject->name != NULL)
    return pv_span_facts_new_for_name (request->snapshot, subject->name);
  return pv_span_facts_new (request->snapshot, &subject->span, request->cancellable);
}

static const PvAnalysis analysis = {
  .run = gather_facts,
  .free_result = (GDestroyNotify) pv_span_facts_free,
  .show = show_facts,
  .ignores_scope = TRUE,
};

/* SPAN may be NULL, for the name in the focus. */
static void
inspect (PvInspector *self, const PvPick *span)
{
  Subject subject = { 0 };

  if (span != NULL)
    subject.span = *span;
  else
    subject.name = pv_focus_get_name (pv_document_get_focus (self->document));
  pv_runner_set_input (self->runner, span != NULL || subject.name != NULL ? &subject : NULL,
                       sizeof subject);
}

static void
selected_span_cb (PvInspector *self)
{
  inspect (self, pv_document_get_selected_span (self->document));
}

/* The latest choice wins, so another name takes the place of the selected span. */
static void
name_cb (PvInspector *self)
{
  const char *name = pv_focus_get_name (pv_document_get_focus (self->document));
  const PvPick *span = pv_document_get_selected_span (self->document);
  const PvSnapshot *snapshot = pv_document_get_snapshot (self->document);

  if (name == NULL
      || (span != NULL && pv_snapshot_get_track (snapshot, span->track)->kind == PV_TRACK_ZONES
          && pv_snapshot_get_site (snapshot, span->key)->name == name))
    inspect (self, span);
  else
    inspect (self, NULL);
}

GtkWidget *
pv_inspector_new (PvDocument *document)
{
  PvInspector *self = g_object_new (PV_TYPE_INSPECTOR, NULL);

  self->document = g_object_ref (document);
  self->runner = pv_runner_new (&analysis, document, GTK_WIDGET (self));
  for (int section = 0; section < PV_N_SECTIONS; section++)
    {
      self->sections[section] = pv_fact_list_new (section >= PV_SECTION_JUMPS ? document : NULL);
      gtk_box_append (self->content, GTK_WIDGET (self->sections[section]));
    }
  self->calls = pv_calls_pane_new (document);
  gtk_box_insert_child_after (self->content, GTK_WIDGET (self->calls),
                              GTK_WIDGET (self->sections[PV_SECTION_MAIN]));

  g_signal_connect_object (document, "notify::selected-span", G_CALLBACK (selected_span_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (pv_document_get_focus (document), "notify::name", G_CALLBACK (name_cb),
                           self, G_CONNECT_SWAPPED);
  selected_span_cb (self);
  return GTK_WIDGET (self);
}

static void
pv_inspector_dispose (GObject *object)
{
  g_clear_object (&PV_INSPECTOR (object)->runner);
  g_clear_object (&PV_INSPECTOR (object)->document);

  G_OBJECT_CLASS (pv_inspector_parent_class)->dispose (object);
}

static void
pv_inspector_class_init (PvInspectorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pv_inspector_dispose;

  g_type_ensure (PV_TYPE_EMPTY_PANE);
  g_type_ensure (PV_TYPE_SWATCH);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Profviewer/inspector/pv-inspector.ui");
  gtk_widget_class_bind_template_child (widget_class, PvInspector, stack);
  gtk_widget_class_bind_template_child (widget_class, PvInspector, empty);
  gtk_widget_class_bind_template_child (widget_class, PvInspector, swatch);
  gtk_widget_class_bind_template_child (widget_class, PvInspector, title);
  gtk_widget_class_bind_template_child (widget_class, PvInspector, scroller);
  gtk_widget_class_bind_template_child (widget_class, PvInspector, content);
}

static void
pv_inspector_init (PvInspector *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  pv_empty_pane_set_text (self->empty, _ ("No Zone Selected"),
                          _ ("Click a zone or a row to inspect it, or drag to measure a range."));
}
