#include "ui/pages/pv-page-notice.h"

#include <glib/gi18n.h>

GtkWidget *
pv_page_notice_new (const char *text)
{
  static const char *const classes[] = { "page-notice", NULL };

  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                       PANGO_ELLIPSIZE_END, "css-classes", classes, "visible", FALSE, NULL);
}

GtkWidget *
pv_page_notice_add (AdwBin *page, const char *text)
{
  g_autoptr (GtkWidget) content = g_object_ref (adw_bin_get_child (page));
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *notice = pv_page_notice_new (text);

  adw_bin_set_child (page, box);
  gtk_widget_set_vexpand (content, TRUE);
  gtk_box_append (GTK_BOX (box), notice);
  gtk_box_append (GTK_BOX (box), content);
  return notice;
}

const char *
pv_page_notice_describe_coarse (void)
{
  return _ ("The memory budget has no room for all call paths: the rest count as their callers’ "
            "self time. Select a shorter range to see them.");
}
