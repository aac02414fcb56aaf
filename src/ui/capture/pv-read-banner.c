#include "ui/capture/pv-read-banner.h"

#include <glib/gi18n.h>

#include "model/pv-read-faults.h"

#define PV_TYPE_READ_BANNER (pv_read_banner_get_type ())
G_DECLARE_FINAL_TYPE (PvReadBanner, pv_read_banner, PV, READ_BANNER, GtkBox)

struct _PvReadBanner
{
  GtkBox parent_instance;

  PvDocument *document;
  GCancellable *alarm;
  guint source_id;
  GtkLabel *label;
  GtkWidget *reopen;
};

G_DEFINE_FINAL_TYPE (PvReadBanner, pv_read_banner, GTK_TYPE_BOX)

static gboolean
alarm_cb (GCancellable *alarm G_GNUC_UNUSED, gpointer data)
{
  PvReadBanner *self = data;
  g_autoptr (GError) error = NULL;
  g_autofree char *markup = NULL;

  self->source_id = 0;
  if (pv_snapshot_check_reads (pv_document_get_snapshot (self->document), &error))
    return G_SOURCE_REMOVE;

  markup = g_markup_printf_escaped ("<b>%s</b>\u2002%s.", _ ("Figures May Be Incomplete"),
                                    error->message);
  gtk_label_set_markup (self->label, markup);
  gtk_widget_set_visible (self->reopen,
                          pv_snapshot_is_from_file (pv_document_get_snapshot (self->document)));
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  return G_SOURCE_REMOVE;
}

/* Any thread that reads may sound the alarm, so an idle window has nothing to poll. */
static void
watch (PvReadBanner *self)
{
  GCancellable *alarm = pv_snapshot_get_read_alarm (pv_document_get_snapshot (self->document));
  g_autoptr (GSource) source = NULL;

  if (!g_set_object (&self->alarm, alarm))
    return;

  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  g_clear_handle_id (&self->source_id, g_source_remove);
  source = g_cancellable_source_new (alarm);
  g_source_set_callback (source, G_SOURCE_FUNC (alarm_cb), self, NULL);
  self->source_id = g_source_attach (source, NULL);
}

GtkWidget *
pv_read_banner_new (PvDocument *document)
{
  PvReadBanner *self = g_object_new (PV_TYPE_READ_BANNER, "spacing", 6, NULL);

  self->document = g_object_ref (document);
  g_signal_connect_object (document, "notify::snapshot", G_CALLBACK (watch), self,
                           G_CONNECT_SWAPPED);
  watch (self);
  return GTK_WIDGET (self);
}

static void
pv_read_banner_finalize (GObject *object)
{
  PvReadBanner *self = PV_READ_BANNER (object);

  g_clear_handle_id (&self->source_id, g_source_remove);
  g_object_unref (self->alarm);
  g_object_unref (self->document);

  G_OBJECT_CLASS (pv_read_banner_parent_class)->finalize (object);
}

static void
pv_read_banner_class_init (PvReadBannerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pv_read_banner_finalize;
}

static void
pv_read_banner_init (PvReadBanner *self)
{
  self->label = g_object_new (GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 0.0, "wrap", TRUE, NULL);
  self->reopen = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Open Again"), "valign",
                               GTK_ALIGN_CENTER, "action-name", "win.retry", NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "read-banner");
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->label));
  gtk_box_append (GTK_BOX (self), self->reopen);
}
