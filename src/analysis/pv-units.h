/* Numbers and names as people read and type them. Any thread may call these; free the results. */
#pragma once

#include "model/pv-snapshot.h"

#include "model/pv-text.h"

/* What a capture's durations count. Only aggregates can be cycles. */
typedef enum
{
  PV_UNIT_NANOSECONDS,
  PV_UNIT_CYCLES,
} PvUnit;

/* In place of an amount that the capture cannot tell. It is less than any other. */
#define PV_AMOUNT_UNKNOWN G_MININT64

PvUnit pv_unit_of_snapshot (const PvSnapshot *snapshot);
/* The JSON or CSV key for UNIT: in cycles, "total_ns" becomes "total_cycles". */
char *pv_unit_dup_key (PvUnit unit, const char *key_ns);
/* "16.7 ms", "1.20 Mcyc", or a dash for PV_AMOUNT_UNKNOWN. */
char *pv_format_amount (gint64 amount, PvUnit unit);

/* Three significant digits, with the locale's decimal point. */
char *pv_format_duration (gint64 duration_ns); /* "850 ns", "16.7 ms", "2.50 min" */
char *pv_format_count (guint64 count);         /* "999", "1.20 M" */
char *pv_format_number (double value);         /* "0.250", "60.0", "1.20 M" */
char *pv_format_percent (double fraction);     /* "12.5%" for 0.125 */
/* Every digit, grouped as the locale does. */
char *pv_format_integer (guint64 value);

/* TEXT is a number that is not negative and one of ns, us, µs, ms, s, min and h, such as "1.5s";
 * 0 needs no unit. Fails with G_IO_ERROR_INVALID_ARGUMENT. */
gboolean pv_parse_duration (const char *text, gint64 *duration_ns, GError **error);
