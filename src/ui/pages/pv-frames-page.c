#include "ui/pages/pv-frames-page.h"

GtkWidget *
pv_frames_page_new (G_GNUC_UNUSED PvDocument *document, G_GNUC_UNUSED GtkBox *tools)
{
  return adw_bin_new ();
}
