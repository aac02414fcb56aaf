#include "ui/widgets/pv-empty-pane.h"

struct _PvEmptyPane
{
  GtkBox parent_instance;

  GtkLabel *heading;
  GtkLabel *advice;
};

G_DEFINE_FINAL_TYPE (PvEmptyPane, pv_empty_pane, GTK_TYPE_BOX)

void
pv_empty_pane_set_text (PvEmptyPane *self, const char *heading, const char *advice)
{
  gtk_label_set_text (self->heading, heading);
  gtk_label_set_text (self->advice, advice);
}

static void
pv_empty_pane_class_init (PvEmptyPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Profviewer/widgets/pv-empty-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, PvEmptyPane, heading);
  gtk_widget_class_bind_template_child (widget_class, PvEmptyPane, advice);
}

static void
pv_empty_pane_init (PvEmptyPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
