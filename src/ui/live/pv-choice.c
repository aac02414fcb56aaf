#include "ui/live/pv-choice.h"

#include "analysis/pv-units.h"

#define MAX_LABEL_CHARS 40

struct _PvChoice
{
  GtkBox parent_instance;

  GtkDropDown *drop_down;
  GStrv labels;
  GStrv values;
  char *selected; /* as last set, so that a choice stands until its answer arrives */
  gboolean is_filling;
};

G_DEFINE_FINAL_TYPE (PvChoice, pv_choice, GTK_TYPE_BOX)

static guint chosen_signal;

static void
selected_cb (PvChoice *self)
{
  guint position = gtk_drop_down_get_selected (self->drop_down);

  if (!self->is_filling && position < g_strv_length (self->values))
    g_signal_emit (self, chosen_signal, 0, self->values[position]);
}

PvChoice *
pv_choice_new (const char *label, const char *tooltip)
{
  PvChoice *self =
      g_object_new (PV_TYPE_CHOICE, "spacing", 6, "tooltip-text", tooltip, "visible", FALSE, NULL);
  GtkWidget *caption = gtk_label_new_with_mnemonic (label);

  gtk_widget_add_css_class (caption, "dim-label");
  gtk_label_set_mnemonic_widget (GTK_LABEL (caption), GTK_WIDGET (self->drop_down));
  gtk_box_prepend (GTK_BOX (self), caption);
  return self;
}

static void
fill (PvChoice *self)
{
  g_autoptr (GtkStringList) list = gtk_string_list_new (NULL);
  guint position = GTK_INVALID_LIST_POSITION;

  for (guint i = 0; self->labels[i] != NULL; i++)
    {
      gtk_string_list_take (list, pv_format_short_name (self->labels[i], MAX_LABEL_CHARS));
      if (position == GTK_INVALID_LIST_POSITION && g_strcmp0 (self->values[i], self->selected) == 0)
        position = i;
    }

  self->is_filling = TRUE;
  gtk_drop_down_set_model (self->drop_down, G_LIST_MODEL (list));
  gtk_drop_down_set_selected (self->drop_down, position);
  self->is_filling = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self), self->labels[0] != NULL);
}

void
pv_choice_set_items (PvChoice *self, const char *const *labels, const char *const *values,
                     const char *selected)
{
  if (g_strv_equal ((const char *const *) self->labels, labels)
      && g_strv_equal ((const char *const *) self->values, values)
      && g_strcmp0 (self->selected, selected) == 0)
    return;

  g_strfreev (self->labels);
  g_strfreev (self->values);
  g_free (self->selected);
  self->labels = g_strdupv ((GStrv) labels);
  self->values = g_strdupv ((GStrv) values);
  self->selected = g_strdup (selected);
  fill (self);
}

static void
pv_choice_finalize (GObject *object)
{
  PvChoice *self = PV_CHOICE (object);

  g_strfreev (self->labels);
  g_strfreev (self->values);
  g_free (self->selected);

  G_OBJECT_CLASS (pv_choice_parent_class)->finalize (object);
}

static void
pv_choice_class_init (PvChoiceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pv_choice_finalize;

  chosen_signal = g_signal_new ("chosen", PV_TYPE_CHOICE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
pv_choice_init (PvChoice *self)
{
  self->labels = g_new0 (char *, 1);
  self->values = g_new0 (char *, 1);
  self->drop_down = GTK_DROP_DOWN (gtk_drop_down_new (NULL, NULL));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->drop_down));
  g_signal_connect_object (self->drop_down, "notify::selected", G_CALLBACK (selected_cb), self,
                           G_CONNECT_SWAPPED);
}
