#include "ui/widgets/pv-places.h"

struct _PvPlaces
{
  GObject parent_instance;

  GHashTable *made; /* by position; kept, because GTK tracks items by identity */
  guint n_places;
};

static GType
get_item_type (GListModel *model G_GNUC_UNUSED)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return ((PvPlaces *) model)->n_places;
}

static gpointer
get_item (GListModel *model, guint position)
{
  PvPlaces *self = (PvPlaces *) model;
  gpointer key = GUINT_TO_POINTER (position);

  if (position >= self->n_places)
    return NULL;
  if (!g_hash_table_contains (self->made, key))
    g_hash_table_insert (self->made, key, g_object_new (G_TYPE_OBJECT, NULL));
  return g_object_ref (g_hash_table_lookup (self->made, key));
}

static void
list_model_init (GListModelInterface *interface)
{
  interface->get_item_type = get_item_type;
  interface->get_n_items = get_n_items;
  interface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (PvPlaces, pv_places, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

void
pv_places_resize (PvPlaces *self, guint n_places)
{
  guint n_before = self->n_places;
  guint n_kept = MIN (n_before, n_places);

  self->n_places = n_places;
  if (n_places != n_before)
    g_list_model_items_changed (G_LIST_MODEL (self), n_kept, n_before - n_kept, n_places - n_kept);
}

static void
pv_places_finalize (GObject *object)
{
  g_hash_table_unref (PV_PLACES (object)->made);

  G_OBJECT_CLASS (pv_places_parent_class)->finalize (object);
}

static void
pv_places_class_init (PvPlacesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pv_places_finalize;
}

static void
pv_places_init (PvPlaces *self)
{
  self->made = g_hash_table_new_full (NULL, NULL, NULL, g_object_unref);
}
