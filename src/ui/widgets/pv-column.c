#include "ui/widgets/pv-column.h"

#include <glib/gi18n.h>

#define FIELD(type, row) G_STRUCT_MEMBER (type, row, self->offset)
#define SIGN_BIT (G_GUINT64_CONSTANT (1) << 63)

const char *
pv_column_get_name (const PvColumn *self, gconstpointer row)
{
  return FIELD (const char *, row);
}

static gboolean
is_known (double value)
{
  return value >= 0;
}

static char *
format_unknown (void)
{
  return pv_format_amount (PV_AMOUNT_UNKNOWN, PV_UNIT_NANOSECONDS);
}

/* To the microsecond, since three digits would not tell neighbours apart. */
static char *
format_time (gint64 time_ns, gint64 origin_ns)
{
  if (time_ns == PV_AMOUNT_UNKNOWN)
    return format_unknown ();
  /* Translators: seconds from the start of a capture. */
  return g_strdup_printf (_ ("%.6f s"), (double) (time_ns - origin_ns) / 1e9);
}

char *
pv_column_format_from (const PvColumn *self, gconstpointer row, PvUnit unit, gint64 origin_ns)
{
  switch (self->kind)
    {
    case PV_COLUMN_NAME:
      return pv_format_name (pv_column_get_name (self, row));
    case PV_COLUMN_COUNT:
      return FIELD (guint64, row) == PV_COUNT_UNKNOWN ? format_unknown ()
                                                      : pv_format_integer (FIELD (guint64, row));
    case PV_COLUMN_DURATION:
      return pv_format_amount (FIELD (gint64, row), unit);
    case PV_COLUMN_SHARE:
    case PV_COLUMN_SHARE_BAR:
      return !is_known (FIELD (double, row)) ? format_unknown ()
                                             : pv_format_percent (FIELD (double, row));
    case PV_COLUMN_NUMBER:
      return !is_known (FIELD (double, row)) ? format_unknown ()
                                             : pv_format_number (FIELD (double, row));
    case PV_COLUMN_TIME:
      return format_time (FIELD (gint64, row), origin_ns);
    }

  g_return_val_if_reached (NULL);
}

char *
pv_column_format (const PvColumn *self, gconstpointer row, PvUnit unit)
{
  return pv_column_format_from (self, row, unit, 0);
}

/* The next eight bytes in lower case, and zeros past the end. */
static guint64
get_text_key (const char *text)
{
  guint64 key = 0;

  for (guint i = 0; i < sizeof key && text[i] != '\0'; i++)
    key |= (guint64) (guchar) (g_ascii_isupper (text[i]) ? text[i] + 32 : text[i]) << (56 - 8 * i);
  return key;
}

static guint64
get_real_key (double value)
{
  guint64 bits;

  if (!is_known (value))
    return G_MAXUINT64;
  memcpy (&bits, &value, sizeof bits);
  return ~bits & ~SIGN_BIT;
}

guint64
pv_column_get_sort_key (const PvColumn *self, gconstpointer row, guint part)
{
  switch (self->kind)
    {
    case PV_COLUMN_NAME:
      return get_text_key (pv_column_get_name (self, row) + part * sizeof (guint64));
    case PV_COLUMN_COUNT:
      return ~(FIELD (guint64, row) + 1); /* an unknown count wraps to the least */
    case PV_COLUMN_DURATION:
      return ~((guint64) FIELD (gint64, row) ^ SIGN_BIT);
    case PV_COLUMN_SHARE:
    case PV_COLUMN_SHARE_BAR:
    case PV_COLUMN_NUMBER:
      return get_real_key (FIELD (double, row));
    case PV_COLUMN_TIME:
      return (guint64) FIELD (gint64, row) ^ SIGN_BIT;
    }

  g_return_val_if_reached (0);
}

gboolean
pv_column_sort_key_continues (const PvColumn *self, guint64 key)
{
  return self->kind == PV_COLUMN_NAME && (key & 0xff) != 0;
}

int
pv_column_compare (const PvColumn *self, gconstpointer row, gconstpointer other)
{
  for (guint part = 0;; part++)
    {
      guint64 key = pv_column_get_sort_key (self, row, part);
      guint64 other_key = pv_column_get_sort_key (self, other, part);

      if (key != other_key || !pv_column_sort_key_continues (self, key))
        return (key > other_key) - (key < other_key);
    }
}
