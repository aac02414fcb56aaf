#include "ui/compare/pv-compare-dialog.h"

#include <glib/gi18n.h>

#include "ui/origins/pv-file-origin.h"

struct _PvCompareDialog
{
  AdwWindow parent_instance;

  GListStore *origins;
  guint n_offered; /* the origins after these are files that the dialog opened */
  GtkFileChooserNative *chooser;
  PvSidePicker *asking; /* the picker that the chooser is for */

  PvSidePicker *before;
  PvSidePicker *after;
  GtkWidget *compare_button;
  GtkWidget *same_note;
};

static guint chosen_signal;

G_DEFINE_FINAL_TYPE (PvCompareDialog, pv_compare_dialog, ADW_TYPE_WINDOW)

static gboolean
are_sides_the_same (PvCompareDialog *self)
{
  g_autoptr (PvScope) before = pv_side_picker_dup_scope (self->before);
  g_autoptr (PvScope) after = pv_side_picker_dup_scope (self->after);

  return pv_side_picker_get_origin (self->before) == pv_side_picker_get_origin (self->after)
         && pv_scope_equal (before, after);
}

static void
changed_cb (PvCompareDialog *self)
{
  gboolean has_both = pv_side_picker_get_snapshot (self->before) != NULL
                      && pv_side_picker_get_snapshot (self->after) != NULL;

  gtk_widget_set_sensitive (self->compare_button, has_both);
  gtk_widget_set_visible (self->same_note, has_both && are_sides_the_same (self));
}

static void
compare_cb (PvCompareDialog *self)
{
  g_signal_emit (self, chosen_signal, 0);
  gtk_window_destroy (GTK_WINDOW (self));
}

static void
add_file (PvCompareDialog *self, const char *path)
{
  g_autoptr (PvOrigin) origin = pv_file_origin_new (path);
  PvSidePicker *other = self->asking == self->before ? self->after : self->before;
  gboolean is_halved =
      pv_side_picker_get_origin (other) == pv_side_picker_get_origin (self->asking);
  guint position = g_list_model_get_n_items (G_LIST_MODEL (self->origins));

  g_list_store_append (self->origins, origin);
  pv_side_picker_choose (self->asking, position);
  /* The halves of a lone capture were only offered for want of a second one. */
  if (is_halved && position == 1)
    pv_side_picker_choose (other, 0);
}

static void
file_response_cb (PvCompareDialog *self, int response)
{
  g_autoptr (GtkFileChooserNative) chooser = g_steal_pointer (&self->chooser);
  g_autoptr (GFile) file = response == GTK_RESPONSE_ACCEPT
                               ? gtk_file_chooser_get_file (GTK_FILE_CHOOSER (chooser))
                               : NULL;
  g_autofree char *name = file != NULL ? g_file_get_parse_name (file) : NULL;

  /* A file with no local path fails to open, under its name, like any other. */
  if (file != NULL)
    add_file (self, g_file_peek_path (file) != NULL ? g_file_peek_path (file) : name);
}

static void
open_file_cb (PvCompareDialog *self, PvSidePicker *picker)
{
  const char *title =
      picker == self->before ? _ ("Choose the Capture Before") : _ ("Choose the Capture After");

  if (self->chooser != NULL)
    return;

  self->asking = picker;
  self->chooser = gtk_file_chooser_native_new (title, GTK_WINDOW (self),
                                               GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (self->chooser), TRUE);
  g_signal_connect_object (self->chooser, "response", G_CALLBACK (file_response_cb), self,
                           G_CONNECT_SWAPPED);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (self->chooser));
}

/* A lone capture offers its selected range against the longer side of it, or else its halves. */
static void
suggest_parts (PvCompareDialog *self)
{
  PvSnapshot *snapshot = pv_side_picker_get_snapshot (self->after);
  g_autoptr (PvScope) selection = snapshot != NULL ? pv_side_picker_dup_scope (self->after) : NULL;
  guint32 n_frames = snapshot != NULL ? pv_snapshot_get_n_frames (snapshot) : 0;
  guint32 first;
  guint32 n_selected;

  if (n_frames < 2)
    return;

  n_selected = pv_scope_find_frames (selection, snapshot, &first);
  if (selection == NULL)
    {
      pv_side_picker_choose_frames (self->before, 0, n_frames / 2 - 1);
      pv_side_picker_choose_frames (self->after, n_frames / 2, n_frames - 1);
    }
  else if (first + n_selected >= n_frames || first >= n_frames - first - n_selected)
    pv_side_picker_choose_frames (self->before, 0, MAX (first, 1) - 1);
  else
    pv_side_picker_choose_frames (self->before, first + n_selected, n_frames - 1);
}

PvCompareDialog *
pv_compare_dialog_new (GtkWindow *parent, const GPtrArray *origins, guint current)
{
  PvCompareDialog *self = g_object_new (PV_TYPE_COMPARE_DIALOG, "transient-for", parent, NULL);

  self->n_offered = origins->len;
  g_list_store_splice (self->origins, 0, 0, origins->pdata, origins->len);
  pv_side_picker_set_origins (self->before, G_LIST_MODEL (self->origins));
  pv_side_picker_set_origins (self->after, G_LIST_MODEL (self->origins));

  if (origins->len == 1)
    suggest_parts (self);
  else if (origins->len > 1)
    {
      pv_side_picker_choose (self->before, MAX (current, 1) - 1);
      pv_side_picker_choose (self->after, MAX (current, 1));
    }
  if (gtk_widget_get_sensitive (self->compare_button))
    gtk_widget_grab_focus (self->compare_button);
  else
    gtk_widget_grab_focus (
        adw_preferences_group_get_header_suffix (ADW_PREFERENCES_GROUP (self->before)));
  return self;
}

PvSidePicker *
pv_compare_dialog_get_picker (PvCompareDialog *self, PvSide side)
{
  return side == PV_SIDE_BEFORE ? self->before : self->after;
}

/* Files that are still being read are of no use once the dialog has gone. */
static void
stop_opening (PvCompareDialog *self)
{
  for (guint i = self->n_offered; i < g_list_model_get_n_items (G_LIST_MODEL (self->origins)); i++)
    {
      g_autoptr (PvOrigin) origin = g_list_model_get_item (G_LIST_MODEL (self->origins), i);

      pv_origin_stop (origin);
    }
}

static void
pv_compare_dialog_dispose (GObject *object)
{
  PvCompareDialog *self = PV_COMPARE_DIALOG (object);

  if (self->origins != NULL)
    stop_opening (self);
  g_clear_object (&self->origins);
  g_clear_object (&self->chooser);

  G_OBJECT_CLASS (pv_compare_dialog_parent_class)->dispose (object);
}

static void
pv_compare_dialog_class_init (PvCompareDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pv_compare_dialog_dispose;

  chosen_signal = g_signal_new ("chosen", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 0);

  g_type_ensure (PV_TYPE_SIDE_PICKER);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/Profviewer/compare/pv-compare-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, PvCompareDialog, before);
  gtk_widget_class_bind_template_child (widget_class, PvCompareDialog, after);
  gtk_widget_class_bind_template_child (widget_class, PvCompareDialog, compare_button);
  gtk_widget_class_bind_template_child (widget_class, PvCompareDialog, same_note);
  gtk_widget_class_bind_template_callback (widget_class, changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, compare_cb);
  gtk_widget_class_bind_template_callback (widget_class, open_file_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
pv_compare_dialog_init (PvCompareDialog *self)
{
  self->origins = g_list_store_new (PV_TYPE_ORIGIN);
  gtk_widget_init_template (GTK_WIDGET (self));
}
