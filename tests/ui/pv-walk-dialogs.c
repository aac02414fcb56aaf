#include "pv-walk.h"

static GList *choosers; /* the newest first */
static const char *chosen_path;

static void
forget_chooser (gpointer data G_GNUC_UNUSED, GObject *chooser)
{
  choosers = g_list_remove (choosers, chooser);
}

/* These three take the place of GTK's. Random input to its own chooser could write anywhere. */
void
gtk_native_dialog_show (GtkNativeDialog *self)
{
  choosers = g_list_prepend (choosers, self);
  g_object_weak_ref (G_OBJECT (self), forget_chooser, NULL);
}

GFile *
gtk_file_chooser_get_file (GtkFileChooser *chooser G_GNUC_UNUSED)
{
  return g_file_new_for_path (chosen_path);
}

GListModel *
gtk_file_chooser_get_files (GtkFileChooser *chooser)
{
  GListStore *files = g_list_store_new (G_TYPE_FILE);
  g_autoptr (GFile) file = gtk_file_chooser_get_file (chooser);

  g_list_store_append (files, file);
  return G_LIST_MODEL (files);
}

GtkNativeDialog *
pv_walk_get_chooser (void)
{
  return choosers != NULL ? choosers->data : NULL;
}

void
pv_walk_answer_chooser (const char *path)
{
  g_autoptr (GtkNativeDialog) chooser = g_object_ref (pv_walk_get_chooser ());

  g_test_message ("answer “%s” with %s", gtk_native_dialog_get_title (chooser),
                  path != NULL ? path : "Cancel");
  choosers = g_list_remove (choosers, chooser);
  chosen_path = path;
  g_signal_emit_by_name (chooser, "response",
                         path != NULL ? GTK_RESPONSE_ACCEPT : GTK_RESPONSE_CANCEL);
}

GtkWindow *
pv_walk_get_dialog (void)
{
  GListModel *windows = gtk_window_get_toplevels ();

  for (guint i = g_list_model_get_n_items (windows); i > 0; i--)
    {
      g_autoptr (GtkWindow) window = g_list_model_get_item (windows, i - 1);

      if (!PV_IS_WINDOW (window) && gtk_widget_get_visible (GTK_WIDGET (window)))
        return window;
    }
  return NULL;
}

static GtkWidget *
find_button (GtkWidget *widget, const char *label)
{
  GtkWidget *found = NULL;

  if (GTK_IS_BUTTON (widget) && g_strcmp0 (gtk_button_get_label (GTK_BUTTON (widget)), label) == 0)
    return widget;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_button (child, label);
  return found;
}

void
pv_walk_answer (GtkWindow *dialog, const char *label)
{
  g_autoptr (GtkWidget) button = g_object_ref (find_button (GTK_WIDGET (dialog), label));

  g_test_message ("answer %s", label);
  g_assert_true (gtk_widget_is_sensitive (button));
  g_signal_emit_by_name (button, "clicked");
}

static gboolean
is_control (GtkWidget *widget)
{
  return GTK_IS_BUTTON (widget) || GTK_IS_CHECK_BUTTON (widget) || GTK_IS_SWITCH (widget)
         || GTK_IS_DROP_DOWN (widget) || ADW_IS_COMBO_ROW (widget) || GTK_IS_SPIN_BUTTON (widget);
}

static void
collect_controls (GtkWidget *widget, GPtrArray *controls)
{
  if (!gtk_widget_get_mapped (widget) || !gtk_widget_is_sensitive (widget)
      || GTK_IS_LINK_BUTTON (widget))
    return;

  if (is_control (widget))
    g_ptr_array_add (controls, g_object_ref (widget));
  else
    for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
         child = gtk_widget_get_next_sibling (child))
      collect_controls (child, controls);
}

static void
select_any (GtkWidget *list, GRand *rand)
{
  g_autoptr (GListModel) model = NULL;

  g_object_get (list, "model", &model, NULL);
  if (model != NULL && g_list_model_get_n_items (model) > 0)
    g_object_set (list, "selected", g_rand_int (rand) % g_list_model_get_n_items (model), NULL);
}

void
pv_walk_use_control (gpointer root, GRand *rand)
{
  g_autoptr (GPtrArray) controls = g_ptr_array_new_with_free_func (g_object_unref);
  gpointer control;
  GtkLabel *label;

  collect_controls (root, controls);
  if (controls->len == 0)
    return;

  control = controls->pdata[g_rand_int (rand) % controls->len];
  label = pv_test_find_type (control, GTK_TYPE_LABEL);
  g_test_message ("use %s “%s” in %s", G_OBJECT_TYPE_NAME (control),
                  label != NULL ? gtk_label_get_text (label) : "", G_OBJECT_TYPE_NAME (root));
  if (GTK_IS_BUTTON (control))
    g_signal_emit_by_name (control, "clicked");
  else if (GTK_IS_SPIN_BUTTON (control))
    gtk_spin_button_spin (
        control, g_rand_boolean (rand) ? GTK_SPIN_PAGE_FORWARD : GTK_SPIN_PAGE_BACKWARD, 0);
  else if (GTK_IS_DROP_DOWN (control) || ADW_IS_COMBO_ROW (control))
    select_any (control, rand);
  else
    gtk_widget_activate (control);
}
