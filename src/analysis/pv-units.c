#include "analysis/pv-units.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <math.h>

typedef struct
{
  const char *symbol;
  double size;
} Unit;

static const Unit time_units[] = {
  { NC_ ("unit", "ns"), 1 },  { NC_ ("unit", "µs"), 1e3 },   { NC_ ("unit", "ms"), 1e6 },
  { NC_ ("unit", "s"), 1e9 }, { NC_ ("unit", "min"), 60e9 }, { NC_ ("unit", "h"), 3600e9 },
};

static const Unit count_units[] = {
  { "", 1 }, { "k", 1e3 }, { "M", 1e6 }, { "G", 1e9 }, { "T", 1e12 }, { "P", 1e15 }, { "E", 1e18 },
};

/* The bounds are where rounding gains a digit: 9.996 is "10.0". */
static int
count_decimals (double value)
{
  double size = fabs (value);

  if (size == 0 || size >= 99.95)
    return 0;
  if (size >= 9.995)
    return 1;
  return 2 - (int) floor (log10 (size / 0.9995));
}

/* The first unit in which VALUE does not round up to the next. */
static const Unit *
choose_unit (const Unit *units, gsize n_units, double value)
{
  for (gsize i = 0; i + 1 < n_units; i++)
    {
      double ratio = units[i + 1].size / units[i].size;

      if (fabs (value) / units[i].size < ratio - (ratio > 100 ? 0.5 : 0.05))
        return &units[i];
    }
  return &units[n_units - 1];
}

/* Just below a unit's size, 0.9996 would otherwise have a digit more than its neighbours. */
static double
scale_to_unit (double value, const Unit *unit)
{
  return copysign (MAX (fabs (value) / unit->size, 1.0), value);
}

char *
pv_format_duration (gint64 duration_ns)
{
  const Unit *unit = choose_unit (time_units, G_N_ELEMENTS (time_units), (double) duration_ns);
  const char *symbol = g_dpgettext2 (NULL, "unit", unit->symbol);
  double value = scale_to_unit ((double) duration_ns, unit);

  if (unit == time_units)
    return g_strdup_printf ("%" G_GINT64_FORMAT " %s", duration_ns, symbol);
  return g_strdup_printf ("%.*f %s", count_decimals (value), value, symbol);
}

char *
pv_format_number (double value)
{
  const Unit *unit = choose_unit (count_units, G_N_ELEMENTS (count_units), value);

  if (!isfinite (value) || fabs (value) >= 1e21 || (value != 0 && fabs (value) < 1e-4))
    return g_strdup_printf ("%.2e", value);
  if (unit == count_units)
    return g_strdup_printf ("%.*f", count_decimals (value), value);
  value = scale_to_unit (value, unit);
  return g_strdup_printf ("%.*f %s", count_decimals (value), value, unit->symbol);
}

char *
pv_format_count (guint64 count)
{
  return count < 1000 ? pv_format_integer (count) : pv_format_number ((double) count);
}

PvUnit
pv_unit_of_snapshot (const PvSnapshot *snapshot)
{
  const char *unit = pv_snapshot_get_property (snapshot, PV_PROPERTY_UNIT);

  return g_strcmp0 (unit, "cycles") == 0 ? PV_UNIT_CYCLES : PV_UNIT_NANOSECONDS;
}

char *
pv_unit_dup_key (PvUnit unit, const char *key_ns)
{
  if (unit == PV_UNIT_NANOSECONDS || !g_str_has_suffix (key_ns, "_ns"))
    return g_strdup (key_ns);
  return g_strdup_printf ("%.*s_cycles", (int) (strlen (key_ns) - strlen ("_ns")), key_ns);
}

static char *
format_cycles (gint64 cycles)
{
  const Unit *unit = choose_unit (count_units, G_N_ELEMENTS (count_units), (double) cycles);
  /* Translators: CPU cycles. A prefix may come before it, as in "1.20 Mcyc". */
  const char *symbol = C_ ("unit", "cyc");
  double value = scale_to_unit ((double) cycles, unit);

  if (unit == count_units)
    return g_strdup_printf ("%" G_GINT64_FORMAT " %s", cycles, symbol);
  return g_strdup_printf ("%.*f %s%s", count_decimals (value), value, unit->symbol, symbol);
}

char *
pv_format_amount (gint64 amount, PvUnit unit)
{
  if (amount == PV_AMOUNT_UNKNOWN)
    return g_strdup ("–");
  return unit == PV_UNIT_CYCLES ? format_cycles (amount) : pv_format_duration (amount);
}

char *
pv_format_percent (double fraction)
{
  double percent = fraction * 100;
  g_autofree char *number =
      g_strdup_printf ("%.*f", isfinite (percent) ? MIN (count_decimals (percent), 3) : 0, percent);

  /* Translators: a percentage, such as "12.5%". */
  return g_strdup_printf (_ ("%s%%"), number);
}

char *
pv_format_integer (guint64 value)
{
  return g_strdup_printf ("%'" G_GUINT64_FORMAT, value);
}

static double
find_time_unit (const char *symbol)
{
  /* The second is the Greek letter, which looks like the micro sign. */
  if (g_str_equal (symbol, "us") || g_str_equal (symbol, "\u03bcs"))
    return 1e3;
  for (gsize i = 0; i < G_N_ELEMENTS (time_units); i++)
    if (g_str_equal (symbol, time_units[i].symbol))
      return time_units[i].size;
  return 0;
}

gboolean
pv_parse_duration (const char *text, gint64 *duration_ns, GError **error)
{
  g_autofree char *number = g_strndup (text, strspn (text, "0123456789.,"));
  g_autofree char *symbol = g_strstrip (g_strdup (text + strlen (number)));
  g_autofree char *shown = pv_format_name (text);
  char *end = NULL;
  double value = g_strtod (number, &end);
  double size = find_time_unit (symbol);

  if (end == number || *end != '\0' || (size == 0 && (value != 0 || *symbol != '\0')))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                   _ ("“%s” is not a time. Give a number and one of ns, us, ms, s, min and h, "
                      "such as 1.5s or 200ms"),
                   shown);
      return FALSE;
    }
  if (value * size >= (double) PV_MAX_TIME_NS)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, _ ("The time “%s” is too long"),
                   shown);
      return FALSE;
    }
  *duration_ns = llround (value * size);
  return TRUE;
}
