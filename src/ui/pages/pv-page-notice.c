#include "ui/pages/pv-page-notice.h"

#include <glib/gi18n.h>

#define SPACING 4

static GtkWidget *
new_notice (const char *title, const char *explanation)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "spacing", SPACING, "margin-end", SPACING, "visible",
                                 FALSE, "tooltip-text", explanation, NULL);

  gtk_widget_add_css_class (box, "warning");
  gtk_box_append (GTK_BOX (box), gtk_image_new_from_icon_name ("dialog-warning-symbolic"));
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", title, "ellipsize",
                                               PANGO_ELLIPSIZE_END, NULL));
  return box;
}

GtkWidget *
pv_page_notice_new_let_go (void)
{
  return new_notice (_ ("Partly let go"),
                     _ ("Some detail of this range was let go to keep within the disk budget, so "
                        "this page may leave out its calls and messages. Frame times and the "
                        "totals of the whole capture are complete."));
}

GtkWidget *
pv_page_notice_new_coarse (void)
{
  return new_notice (_ ("Paths left out"),
                     _ ("There are more call paths than the memory budget has room for. Calls on "
                        "the rest count as their caller’s self time. Select a shorter range, or "
                        "raise the budget in Preferences."));
}
