#include "model/pv-table.h"

#include <string.h>

#define FIRST_CAPACITY 8

void
pv_table_init (PvTable *self, guint32 row_size)
{
  PvSlab *slab = pv_slab_new ((gsize) FIRST_CAPACITY * row_size);

  *self = (PvTable){
    .slab = slab,
    .rows = pv_slab_get_bytes (slab),
    .row_size = row_size,
    .capacity = FIRST_CAPACITY,
  };
}

void
pv_table_clear (PvTable *self)
{
  g_clear_pointer (&self->slab, pv_slab_unref);
  self->rows = NULL;
}

PvTable
pv_table_share_head (PvTable *self, guint32 length)
{
  PvTable copy;

  self->n_shared = MAX (self->n_shared, length);
  pv_slab_ref (self->slab);
  copy = *self;
  copy.length = length;
  return copy;
}

PvTable
pv_table_share (PvTable *self)
{
  return pv_table_share_head (self, self->length);
}

/* Copies the rows of SOURCE from FIRST up to END, or zeroes them when it is NULL. */
static void
fill_rows (PvTable *self, const guint8 *source, guint32 first, guint32 end)
{
  while (first < end)
    {
      guint32 count = MIN (end - first, PV_SLAB_ROWS_PER_RELEASE);
      gsize offset = (gsize) first * self->row_size;

      if (source != NULL)
        memcpy (self->rows + offset, source + offset, (gsize) count * self->row_size);
      else
        memset (self->rows + offset, 0, (gsize) count * self->row_size);
      first += count;
      if (first < end)
        pv_slabs_release_pages ();
    }
}

static void
move_to_new_rows (PvTable *self, guint32 capacity)
{
  PvSlab *old = self->slab;

  self->slab = pv_slab_new ((gsize) capacity * self->row_size);
  self->rows = pv_slab_get_bytes (self->slab);
  self->capacity = capacity;
  self->n_shared = 0;
  fill_rows (self, pv_slab_get_bytes (old), 0, self->length);
  pv_slab_unref (old);
}

gpointer
pv_table_edit (PvTable *self, guint32 row)
{
  if (row < self->n_shared)
    move_to_new_rows (self, self->capacity);
  self->n_clean = MIN (self->n_clean, row);
  pv_slabs_pace (row);
  return self->rows + (gsize) row * self->row_size;
}

static void
grow (PvTable *self, guint32 length)
{
  guint32 capacity = CLAMP ((guint64) self->capacity * 3 / 2, length, G_MAXUINT32);

  if (pv_slab_grow (self->slab, (gsize) capacity * self->row_size))
    self->capacity = capacity;
  else
    move_to_new_rows (self, capacity);
}

void
pv_table_set_length (PvTable *self, guint32 length)
{
  if (length > self->capacity)
    grow (self, length);
  if (length > self->length)
    {
      pv_table_edit (self, self->length);
      fill_rows (self, NULL, self->length, length);
    }
  self->length = length;
  self->n_clean = MIN (self->n_clean, length);
}

guint32
pv_table_append (PvTable *self, gconstpointer row)
{
  guint32 index = self->length;

  pv_table_set_length (self, index + 1);
  memcpy (pv_table_edit (self, index), row, self->row_size);
  return index;
}
