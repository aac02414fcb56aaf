#include "ui/preferences/pv-preferences-window.h"

#include "ui/preferences/pv-settings.h"
#include "ui/preferences/pv-size-row.h"

#define LEAST_MEMORY_MIB 512
#define MOST_MEMORY_MIB (32 * 1024)
#define LEAST_DISK_MIB 1024
#define MOST_DISK_MIB (512 * 1024)

struct _PvPreferencesWindow
{
  AdwPreferencesWindow parent_instance;

  AdwComboRow *memory_row;
  AdwComboRow *disk_row;
};

G_DEFINE_FINAL_TYPE (PvPreferencesWindow, pv_preferences_window, ADW_TYPE_PREFERENCES_WINDOW)

GtkWindow *
pv_preferences_window_new (GtkWindow *parent, GSettings *settings)
{
  PvPreferencesWindow *self =
      g_object_new (PV_TYPE_PREFERENCES_WINDOW, "transient-for", parent, NULL);

  pv_size_row_bind (self->memory_row, settings, PV_SETTING_MEMORY_BUDGET, LEAST_MEMORY_MIB,
                    MOST_MEMORY_MIB);
  pv_size_row_bind (self->disk_row, settings, PV_SETTING_DISK_BUDGET, LEAST_DISK_MIB,
                    MOST_DISK_MIB);
  return GTK_WINDOW (self);
}

static void
pv_preferences_window_class_init (PvPreferencesWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/Profviewer/preferences/pv-preferences-window.ui");
  gtk_widget_class_bind_template_child (widget_class, PvPreferencesWindow, memory_row);
  gtk_widget_class_bind_template_child (widget_class, PvPreferencesWindow, disk_row);
}

static void
pv_preferences_window_init (PvPreferencesWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
