#include "ui/pages/pv-call-tree-page.h"

GtkWidget *
pv_call_tree_page_new (G_GNUC_UNUSED PvDocument *document, G_GNUC_UNUSED GtkBox *tools)
{
  return adw_bin_new ();
}
