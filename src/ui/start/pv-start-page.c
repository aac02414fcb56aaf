#include "ui/start/pv-start-page.h"

#include "ui/start/pv-address-entry.h"
#include "ui/start/pv-recent-list.h"
#include "ui/start/pv-running-list.h"
#include "ui/widgets/pv-focus-order.h"

struct _PvStartPage
{
  AdwBin parent_instance;

  GtkWidget *address;
};

G_DEFINE_FINAL_TYPE (PvStartPage, pv_start_page, ADW_TYPE_BIN)

static gboolean
pv_start_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (PV_START_PAGE (widget)->address);
}

static void
pv_start_page_class_init (PvStartPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->grab_focus = pv_start_page_grab_focus;
  widget_class->focus = pv_focus_children;

  g_type_ensure (PV_TYPE_ADDRESS_ENTRY);
  g_type_ensure (PV_TYPE_RECENT_LIST);
  g_type_ensure (PV_TYPE_RUNNING_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Profviewer/start/pv-start-page.ui");
  gtk_widget_class_bind_template_child (widget_class, PvStartPage, address);
}

static void
pv_start_page_init (PvStartPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
