#include "ui/widgets/pv-data-table.h"

#include <glib/gi18n.h>

#include "ui/widgets/pv-swatch.h"

#define NAME_CHARS 18
#define NUMBER_CHARS 9

typedef struct
{
  PvDataTable *table;
  const PvColumn *spec;
  GtkColumnViewColumn *view_column;
  GHashTable *bound_items;
} Column;

struct _PvDataTable
{
  AdwBin parent_instance;

  const PvDataTableSpec *spec;
  Column *columns;
  GtkColumnView *view;
  GListStore *places;
  GtkSingleSelection *selection;

  const guint8 *rows;
  guint n_rows;
  gpointer owner;
  GDestroyNotify release;
  PvUnit unit;

  GPtrArray *shown;
  GRegex *filter;
  const PvColumn *sort_column;
  gboolean is_reversed;
  guint64 selected_key; /* kept while the filter hides its row */
  gboolean has_selection;
  gboolean is_updating;
};

static guint row_activated_signal;

G_DEFINE_FINAL_TYPE (PvDataTable, pv_data_table, ADW_TYPE_BIN)

static gboolean
has_swatch (const Column *column)
{
  return column == column->table->columns && column->table->spec->get_site != NULL;
}

static void
fill_cell (const Column *column, GtkListItem *item)
{
  PvDataTable *self = column->table;
  gconstpointer row = pv_data_table_get_shown (self, gtk_list_item_get_position (item));
  GtkWidget *cell = gtk_list_item_get_child (item);
  g_autofree char *text = NULL;

  if (row == NULL)
    return;

  if (has_swatch (column))
    {
      pv_swatch_set_site (PV_SWATCH (gtk_widget_get_first_child (cell)),
                          self->spec->get_site (row, self->owner));
      cell = gtk_widget_get_last_child (cell);
    }
  text = pv_column_format (column->spec, row, self->unit);
  gtk_inscription_set_text (GTK_INSCRIPTION (cell), text);
}

/* An inscription's size does not depend on its text, so updates cause no layout. */
static void
setup_cell_cb (Column *column, GtkListItem *item)
{
  gboolean is_name = column->spec->kind == PV_COLUMN_NAME;
  GtkWidget *cell =
      g_object_new (GTK_TYPE_INSCRIPTION, "min-chars", is_name ? NAME_CHARS : NUMBER_CHARS,
                    "xalign", is_name ? 0.0 : 1.0, "hexpand", TRUE, "wrap-mode", PANGO_WRAP_CHAR,
                    "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, NULL);

  if (!is_name)
    gtk_widget_add_css_class (cell, "numeric");
  if (has_swatch (column))
    {
      GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);

      gtk_box_append (GTK_BOX (box), g_object_new (PV_TYPE_SWATCH, NULL));
      gtk_box_append (GTK_BOX (box), cell);
      cell = box;
    }
  gtk_list_item_set_child (item, cell);
}

static void
bind_cell_cb (Column *column, GtkListItem *item)
{
  g_hash_table_add (column->bound_items, item);
  fill_cell (column, item);
}

static void
unbind_cell_cb (Column *column, GtkListItem *item)
{
  g_hash_table_remove (column->bound_items, item);
}

static void
refill_cells (PvDataTable *self)
{
  for (guint i = 0; i < self->spec->n_columns; i++)
    {
      GHashTableIter iter;
      gpointer item;

      g_hash_table_iter_init (&iter, self->columns[i].bound_items);
      while (g_hash_table_iter_next (&iter, &item, NULL))
        fill_cell (&self->columns[i], item);
    }
}

static gboolean
passes_filter (const PvDataTable *self, gconstpointer row)
{
  if (self->filter == NULL)
    return TRUE;

  for (guint i = 0; i < self->spec->n_columns; i++)
    {
      const PvColumn *column = &self->spec->columns[i];

      if (column->kind == PV_COLUMN_NAME
          && g_regex_match (self->filter, pv_column_get_name (column, row), 0, NULL))
        return TRUE;
    }
  return FALSE;
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  const PvDataTable *self = data;
  int order =
      pv_column_compare (self->sort_column, *(const gconstpointer *) a, *(const gconstpointer *) b);

  return self->is_reversed ? -order : order;
}

static void
resize_places (PvDataTable *self)
{
  guint n_places = g_list_model_get_n_items (G_LIST_MODEL (self->places));
  guint n_kept = MIN (n_places, self->shown->len);
  g_autoptr (GPtrArray) added = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = n_kept; i < self->shown->len; i++)
    g_ptr_array_add (added, g_object_new (G_TYPE_OBJECT, NULL));
  if (n_places != self->shown->len)
    g_list_store_splice (self->places, n_kept, n_places - n_kept, added->pdata, added->len);
}

static guint
find_selected (const PvDataTable *self)
{
  for (guint i = 0; self->has_selection && i < self->shown->len; i++)
    if (self->spec->get_key (self->shown->pdata[i]) == self->selected_key)
      return i;

  return GTK_INVALID_LIST_POSITION;
}

static void
update (PvDataTable *self)
{
  g_ptr_array_set_size (self->shown, 0);
  for (guint i = 0; i < self->n_rows; i++)
    {
      gconstpointer row = self->rows + i * self->spec->row_size;

      if (passes_filter (self, row))
        g_ptr_array_add (self->shown, (gpointer) row);
    }
  g_ptr_array_sort_with_data (self->shown, compare_rows, self);

  self->is_updating = TRUE;
  resize_places (self);
  gtk_single_selection_set_selected (self->selection, find_selected (self));
  self->is_updating = FALSE;
  refill_cells (self);
}

static int
note_sort_column (gconstpointer a G_GNUC_UNUSED, gconstpointer b G_GNUC_UNUSED, gpointer data)
{
  const Column *column = data;

  column->table->sort_column = column->spec;
  return -1;
}

/* GTK 4.8 does not tell which header was clicked. One comparison through its sorter does: the
 * column notes itself, and the answer is the direction. */
static void
sorter_changed_cb (PvDataTable *self)
{
  GtkSorter *sorter = gtk_column_view_get_sorter (self->view);

  self->is_reversed = gtk_sorter_compare (sorter, self, self->view) == GTK_ORDERING_LARGER;
  update (self);
}

static void
selected_cb (PvDataTable *self)
{
  gconstpointer row = pv_data_table_get_selected (self);

  if (self->is_updating)
    return;

  self->has_selection = row != NULL;
  if (row != NULL)
    self->selected_key = self->spec->get_key (row);
}

static void
activate_cb (PvDataTable *self, guint position)
{
  g_signal_emit (self, row_activated_signal, 0, pv_data_table_get_shown (self, position));
}

/* GTK has no call to give a title a tooltip, or to align it. Reversing its box puts the text over
 * the figures, with the sort arrow before it. */
static void
dress_newest_title (PvDataTable *self, const PvColumn *spec)
{
  GtkWidget *header = gtk_widget_get_first_child (GTK_WIDGET (self->view));
  GtkWidget *title = gtk_widget_get_last_child (header);

  if (spec->tooltip != NULL)
    gtk_widget_set_tooltip_text (title, _ (spec->tooltip));
  if (spec->kind != PV_COLUMN_NAME)
    gtk_widget_set_direction (gtk_widget_get_first_child (title), GTK_TEXT_DIR_RTL);
}

static void
add_column (PvDataTable *self, Column *column, const PvColumn *spec)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkSorter) sorter =
      GTK_SORTER (gtk_custom_sorter_new (note_sort_column, column, NULL));
  g_autoptr (GtkColumnViewColumn) view_column =
      gtk_column_view_column_new (_ (spec->title), factory);

  *column = (Column){ self, spec, view_column, g_hash_table_new (NULL, NULL) };
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (setup_cell_cb), column);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_cell_cb), column);
  g_signal_connect_swapped (factory, "unbind", G_CALLBACK (unbind_cell_cb), column);

  gtk_column_view_column_set_sorter (view_column, sorter);
  gtk_column_view_column_set_expand (view_column, spec->kind == PV_COLUMN_NAME);
  gtk_column_view_column_set_resizable (view_column, TRUE);
  gtk_column_view_append_column (self->view, view_column);
  dress_newest_title (self, spec);
}

static void
sort_as_at_first (PvDataTable *self)
{
  gtk_column_view_sort_by_column (self->view, self->columns[self->spec->sort_column].view_column,
                                  GTK_SORT_ASCENDING);
}

PvDataTable *
pv_data_table_new (const PvDataTableSpec *spec)
{
  PvDataTable *self = g_object_new (PV_TYPE_DATA_TABLE, NULL);

  self->spec = spec;
  self->columns = g_new0 (Column, spec->n_columns);
  for (guint i = 0; i < spec->n_columns; i++)
    add_column (self, &self->columns[i], &spec->columns[i]);

  g_signal_connect_swapped (gtk_column_view_get_sorter (self->view), "changed",
                            G_CALLBACK (sorter_changed_cb), self);
  sort_as_at_first (self);
  return self;
}

static void
release_rows (PvDataTable *self)
{
  if (self->release != NULL)
    self->release (self->owner);
}

void
pv_data_table_set_rows (PvDataTable *self, gconstpointer rows, guint n_rows, gpointer owner,
                        GDestroyNotify release)
{
  release_rows (self);
  self->rows = rows;
  self->n_rows = n_rows;
  self->owner = owner;
  self->release = release;
  update (self);
}

void
pv_data_table_set_unit (PvDataTable *self, PvUnit unit)
{
  if (self->unit == unit)
    return;
  self->unit = unit;
  refill_cells (self);
}

void
pv_data_table_set_filter (PvDataTable *self, const char *text)
{
  g_autofree char *pattern = g_regex_escape_string (text, -1);

  g_clear_pointer (&self->filter, g_regex_unref);
  if (*text != '\0')
    self->filter = g_regex_new (pattern, G_REGEX_CASELESS, 0, NULL);
  update (self);
}

void
pv_data_table_set_column_visible (PvDataTable *self, guint column, gboolean visible)
{
  gtk_column_view_column_set_visible (self->columns[column].view_column, visible);
  if (!visible && self->sort_column == self->columns[column].spec)
    sort_as_at_first (self);
}

guint
pv_data_table_get_n_shown (PvDataTable *self)
{
  return self->shown->len;
}

gconstpointer
pv_data_table_get_shown (PvDataTable *self, guint position)
{
  return position < self->shown->len ? self->shown->pdata[position] : NULL;
}

gconstpointer
pv_data_table_get_selected (PvDataTable *self)
{
  return pv_data_table_get_shown (self, gtk_single_selection_get_selected (self->selection));
}

static void
pv_data_table_dispose (GObject *object)
{
  PvDataTable *self = PV_DATA_TABLE (object);

  if (self->view != NULL)
    {
      g_signal_handlers_disconnect_by_data (gtk_column_view_get_sorter (self->view), self);
      g_signal_handlers_disconnect_by_data (self->selection, self);
      gtk_column_view_set_model (g_steal_pointer (&self->view), NULL);
    }

  G_OBJECT_CLASS (pv_data_table_parent_class)->dispose (object);
}

static void
pv_data_table_finalize (GObject *object)
{
  PvDataTable *self = PV_DATA_TABLE (object);

  release_rows (self);
  for (guint i = 0; i < self->spec->n_columns; i++)
    g_hash_table_unref (self->columns[i].bound_items);
  g_free (self->columns);
  g_ptr_array_unref (self->shown);
  g_clear_pointer (&self->filter, g_regex_unref);

  G_OBJECT_CLASS (pv_data_table_parent_class)->finalize (object);
}

static void
pv_data_table_class_init (PvDataTableClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = pv_data_table_dispose;
  G_OBJECT_CLASS (klass)->finalize = pv_data_table_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "table");

  row_activated_signal =
      g_signal_new ("row-activated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
pv_data_table_init (PvDataTable *self)
{
  self->shown = g_ptr_array_new ();
  self->places = g_list_store_new (G_TYPE_OBJECT);
  self->selection = gtk_single_selection_new (G_LIST_MODEL (self->places));
  gtk_single_selection_set_autoselect (self->selection, FALSE);
  gtk_single_selection_set_can_unselect (self->selection, TRUE);
  self->view = GTK_COLUMN_VIEW (gtk_column_view_new (GTK_SELECTION_MODEL (self->selection)));
  gtk_column_view_set_reorderable (self->view, FALSE);

  g_signal_connect_swapped (self->selection, "notify::selected", G_CALLBACK (selected_cb), self);
  g_signal_connect_swapped (self->view, "activate", G_CALLBACK (activate_cb), self);
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, NULL));
}
