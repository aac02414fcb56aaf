#include "model/pv-table.h"

#include <string.h>

#define FIRST_CAPACITY 8

void
pv_table_init (PvTable *self, guint32 row_size)
{
  *self = (PvTable){
    .rows = g_atomic_rc_box_alloc ((gsize) FIRST_CAPACITY * row_size),
    .row_size = row_size,
    .capacity = FIRST_CAPACITY,
  };
}

void
pv_table_clear (PvTable *self)
{
  g_clear_pointer (&self->rows, g_atomic_rc_box_release);
}

PvTable
pv_table_share (PvTable *self)
{
  self->n_shared = MAX (self->n_shared, self->length);
  g_atomic_rc_box_acquire (self->rows);
  return *self;
}

static void
move_to_new_rows (PvTable *self, guint32 capacity)
{
  guint8 *rows = g_atomic_rc_box_alloc ((gsize) capacity * self->row_size);

  memcpy (rows, self->rows, (gsize) self->length * self->row_size);
  g_atomic_rc_box_release (self->rows);
  self->rows = rows;
  self->capacity = capacity;
  self->n_shared = 0;
}

gpointer
pv_table_edit (PvTable *self, guint32 row)
{
  if (row < self->n_shared)
    move_to_new_rows (self, self->capacity);
  self->n_clean = MIN (self->n_clean, row);
  return self->rows + (gsize) row * self->row_size;
}

void
pv_table_set_length (PvTable *self, guint32 length)
{
  if (length > self->capacity)
    move_to_new_rows (self, MAX (length, self->capacity + self->capacity / 2));
  if (length > self->length)
    memset (pv_table_edit (self, self->length), 0,
            (gsize) (length - self->length) * self->row_size);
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
