#include "ui/compare/pv-paths-stack.h"

#include <glib/gi18n.h>

#include "ui/widgets/pv-empty-pane.h"

static void
result_changed_cb (PvPairing *pairing, GtkStack *stack)
{
  PvEmptyPane *empty = PV_EMPTY_PANE (gtk_stack_get_child_by_name (stack, "empty"));
  const PvComparison *comparison = pv_pairing_get_comparison (pairing);
  const GError *error = pv_pairing_get_error (pairing);
  guint32 n_paths = 0;
  guint32 n_roots;

  if (comparison != NULL)
    pv_comparison_get_paths (comparison, &n_paths, &n_roots);
  if (error != NULL)
    pv_empty_pane_set_text (empty, _ ("Cannot Compare"), error->message);
  else if (pv_pairing_is_working (pairing))
    pv_empty_pane_set_text (empty, _ ("Comparing…"), "");
  else
    pv_empty_pane_set_text (empty, _ ("No Call Paths"),
                            _ ("Neither side has a zone in the range that is compared."));
  gtk_stack_set_visible_child_name (stack, n_paths > 0 ? "content" : "empty");
}

GtkWidget *
pv_paths_stack_new (PvPairing *pairing, GtkWidget *content)
{
  GtkStack *stack = GTK_STACK (gtk_stack_new ());

  gtk_stack_add_named (stack, g_object_new (PV_TYPE_EMPTY_PANE, NULL), "empty");
  gtk_stack_add_named (stack, content, "content");
  g_signal_connect_object (pairing, "result-changed", G_CALLBACK (result_changed_cb), stack, 0);
  result_changed_cb (pairing, stack);
  return GTK_WIDGET (stack);
}
