#include "ui/start/pv-address-entry.h"

#include "live/pv-address.h"
#include "ui/widgets/pv-focus-order.h"

#define DEFAULT_ADDRESS "127.0.0.1:" G_STRINGIFY (PV_DEFAULT_PORT)

struct _PvAddressEntry
{
  GtkBox parent_instance;

  GtkWidget *entry;
  GtkWidget *mistake;
};

G_DEFINE_FINAL_TYPE (PvAddressEntry, pv_address_entry, GTK_TYPE_BOX)

static void
connect_cb (PvAddressEntry *self)
{
  g_autofree char *typed =
      g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->entry))));
  const char *text = *typed != '\0' ? typed : DEFAULT_ADDRESS;
  g_autoptr (GError) error = NULL;
  g_autoptr (PvAddress) address = pv_address_parse (text, &error);

  if (address != NULL)
    {
      gtk_widget_activate_action (GTK_WIDGET (self), "win.connect", "s", text);
      return;
    }

  gtk_label_set_text (GTK_LABEL (self->mistake), error->message);
  gtk_widget_show (self->mistake);
  gtk_widget_add_css_class (self->entry, "error");
}

static void
changed_cb (PvAddressEntry *self)
{
  gtk_widget_hide (self->mistake);
  gtk_widget_remove_css_class (self->entry, "error");
}

static gboolean
pv_address_entry_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (PV_ADDRESS_ENTRY (widget)->entry);
}

static void
pv_address_entry_class_init (PvAddressEntryClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->grab_focus = pv_address_entry_grab_focus;
  widget_class->focus = pv_focus_children;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Profviewer/start/pv-address-entry.ui");
  gtk_widget_class_bind_template_child (widget_class, PvAddressEntry, entry);
  gtk_widget_class_bind_template_child (widget_class, PvAddressEntry, mistake);
  gtk_widget_class_bind_template_callback (widget_class, connect_cb);
  gtk_widget_class_bind_template_callback (widget_class, changed_cb);
}

static void
pv_address_entry_init (PvAddressEntry *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_entry_set_placeholder_text (GTK_ENTRY (self->entry), DEFAULT_ADDRESS);
}
