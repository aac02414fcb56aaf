#include "ui/widgets/pv-column.h"

#define FIELD(type, row) G_STRUCT_MEMBER (type, row, self->offset)
#define LARGEST_FIRST(type)                                                                        \
  ((FIELD (type, row) < FIELD (type, other)) - (FIELD (type, row) > FIELD (type, other)))

const char *
pv_column_get_name (const PvColumn *self, gconstpointer row)
{
  return FIELD (const char *, row);
}

char *
pv_column_format (const PvColumn *self, gconstpointer row, PvUnit unit)
{
  switch (self->kind)
    {
    case PV_COLUMN_NAME:
      return pv_format_name (pv_column_get_name (self, row));
    case PV_COLUMN_COUNT:
      return pv_format_integer (FIELD (guint64, row));
    case PV_COLUMN_DURATION:
      return pv_format_amount (FIELD (gint64, row), unit);
    }

  g_return_val_if_reached (NULL);
}

int
pv_column_compare (const PvColumn *self, gconstpointer row, gconstpointer other)
{
  switch (self->kind)
    {
    case PV_COLUMN_NAME:
      return g_ascii_strcasecmp (pv_column_get_name (self, row), pv_column_get_name (self, other));
    case PV_COLUMN_COUNT:
      return LARGEST_FIRST (guint64);
    case PV_COLUMN_DURATION:
      return LARGEST_FIRST (gint64);
    }

  g_return_val_if_reached (0);
}
