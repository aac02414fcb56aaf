#include "ui/inspector/pv-inspector.h"

#include <glib/gi18n.h>

#include "ui/inspector/pv-span-facts.h"
#include "ui/pv-runner.h"
#include "ui/widgets/pv-empty-pane.h"
#include "ui/widgets/pv-swatch.h"

struct _PvInspector
{
  AdwBin parent_instance;

  PvRunner *runner;
  GtkStack *stack;
  PvEmptyPane *empty;
  PvSwatch *swatch;
  GtkWidget *title;
  GtkGrid *grid;
};

G_DEFINE_FINAL_TYPE (PvInspector, pv_inspector, ADW_TYPE_BIN)

/* Setting the same text would clear what the user has selected in it. */
static void
update_label (GtkWidget *label, const char *text)
{
  if (!g_str_equal (gtk_label_get_text (GTK_LABEL (label)), text))
    gtk_label_set_text (GTK_LABEL (label), text);
}

static void
add_row (PvInspector *self, int row)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "yalign", 0.0, NULL);
  GtkWidget *value = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "selectable",
                                   TRUE, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);

  gtk_widget_add_css_class (label, "dim-label");
  gtk_widget_add_css_class (value, "numeric");
  gtk_grid_attach (self->grid, label, 0, row, 1, 1);
  gtk_grid_attach (self->grid, value, 1, row, 1, 1);
}

static void
show_facts (GtkWidget *view, gpointer result)
{
  PvInspector *self = PV_INSPECTOR (view);
  g_autoptr (PvSpanFacts) span = result;
  int n_rows;

  gtk_stack_set_visible_child_name (self->stack, span != NULL ? "span" : "empty");
  if (span == NULL)
    return;

  pv_swatch_set_site (self->swatch, span->site);
  update_label (self->title, span->title);

  n_rows = (int) span->facts->len;
  for (int row = 0; row < n_rows; row++)
    {
      const PvFact *fact = &g_array_index (span->facts, PvFact, row);

      if (gtk_grid_get_child_at (self->grid, 0, row) == NULL)
        add_row (self, row);
      update_label (gtk_grid_get_child_at (self->grid, 0, row), fact->label);
      update_label (gtk_grid_get_child_at (self->grid, 1, row), fact->value);
    }
  while (gtk_grid_get_child_at (self->grid, 0, n_rows) != NULL)
    gtk_grid_remove_row (self->grid, n_rows);
}

static gpointer
gather_facts (const PvRunRequest *request)
{
  if (request->input == NULL)
    return NULL;

  return pv_span_facts_new (request->snapshot, g_bytes_get_data (request->input, NULL),
                            request->cancellable);
}

static const PvAnalysis analysis = {
  .run = gather_facts,
  .free_result = (GDestroyNotify) pv_span_facts_free,
  .show = show_facts,
  .ignores_scope = TRUE,
};

static void
selected_span_cb (PvRunner *runner, GParamSpec *pspec G_GNUC_UNUSED, PvDocument *document)
{
  pv_runner_set_input (runner, pv_document_get_selected_span (document), sizeof (PvPick));
}

GtkWidget *
pv_inspector_new (PvDocument *document)
{
  PvInspector *self = g_object_new (PV_TYPE_INSPECTOR, NULL);

  self->runner = pv_runner_new (&analysis, document, GTK_WIDGET (self));
  g_signal_connect_object (document, "notify::selected-span", G_CALLBACK (selected_span_cb),
                           self->runner, G_CONNECT_SWAPPED);
  selected_span_cb (self->runner, NULL, document);
  return GTK_WIDGET (self);
}

static void
pv_inspector_dispose (GObject *object)
{
  g_clear_object (&PV_INSPECTOR (object)->runner);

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
  gtk_widget_class_bind_template_child (widget_class, PvInspector, grid);
}

static void
pv_inspector_init (PvInspector *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  pv_empty_pane_set_text (self->empty, _ ("No Zone Selected"),
                          _ ("Click a zone to inspect it, or drag to measure a range."));
}
