#include "ui/origins/pv-origin.h"

#include "analysis/pv-units.h"

typedef struct
{
  PvDocument *document;
  PvOriginStatus status;
} PvOriginPrivate;

static guint changed_signal;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (PvOrigin, pv_origin, G_TYPE_OBJECT)

static PvOriginStatus *
edit_status (PvOrigin *self)
{
  PvOriginPrivate *priv = pv_origin_get_instance_private (self);

  return &priv->status;
}

/* Names and messages may quote a file or a peer. */
static void
replace_text (char **field, const char *text, gsize max_chars)
{
  char *safe = pv_format_short_name (text != NULL ? text : "", max_chars);

  g_free (*field);
  *field = safe;
}

PvDocument *
pv_origin_get_document (PvOrigin *self)
{
  PvOriginPrivate *priv = pv_origin_get_instance_private (self);

  return priv->document;
}

const PvOriginStatus *
pv_origin_get_status (PvOrigin *self)
{
  return edit_status (self);
}

void
pv_origin_stop (PvOrigin *self)
{
  PV_ORIGIN_GET_CLASS (self)->stop (self);
}

PvOrigin *
pv_origin_repeat (PvOrigin *self)
{
  return PV_ORIGIN_GET_CLASS (self)->repeat (self);
}

void
pv_origin_forget (PvOrigin *self)
{
  if (PV_ORIGIN_GET_CLASS (self)->forget != NULL)
    PV_ORIGIN_GET_CLASS (self)->forget (self);
}

void
pv_origin_set_names (PvOrigin *self, const char *title, const char *location)
{
  PvOriginStatus *status = edit_status (self);

  replace_text (&status->title, title, PV_TITLE_CHARS);
  replace_text (&status->location, location, PV_MESSAGE_CHARS);
  g_signal_emit (self, changed_signal, 0);
}

void
pv_origin_set_state (PvOrigin *self, PvOriginState state, const char *heading, const char *message)
{
  PvOriginStatus *status = edit_status (self);

  status->state = state;
  replace_text (&status->heading, heading, PV_TITLE_CHARS);
  replace_text (&status->message, message, PV_MESSAGE_CHARS);
  g_signal_emit (self, changed_signal, 0);
}

void
pv_origin_set_fraction (PvOrigin *self, double fraction)
{
  edit_status (self)->fraction = fraction;
  g_signal_emit (self, changed_signal, 0);
}

void
pv_origin_set_waiting (PvOrigin *self, gboolean is_waiting)
{
  edit_status (self)->is_waiting = is_waiting;
  g_signal_emit (self, changed_signal, 0);
}

static void
pv_origin_finalize (GObject *object)
{
  PvOriginPrivate *priv = pv_origin_get_instance_private (PV_ORIGIN (object));

  g_object_unref (priv->document);
  g_free (priv->status.title);
  g_free (priv->status.location);
  g_free (priv->status.heading);
  g_free (priv->status.message);

  G_OBJECT_CLASS (pv_origin_parent_class)->finalize (object);
}

static void
pv_origin_class_init (PvOriginClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pv_origin_finalize;

  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
pv_origin_init (PvOrigin *self)
{
  PvOriginPrivate *priv = pv_origin_get_instance_private (self);

  priv->document = pv_document_new ();
  pv_origin_set_names (self, NULL, NULL);
  pv_origin_set_state (self, PV_ORIGIN_WORKING, NULL, NULL);
}
