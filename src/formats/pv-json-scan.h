/* The JSON grammar, for the reader's own files.
 *
 * The text ends with a NUL and PV_JSON_PADDING readable bytes, so nothing here checks bounds. Each
 * scan returns what follows the thing it read, or NULL with a fault. A fault at the final NUL only
 * means that the rest has not come yet.
 */
#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "formats/pv-json-value.h"

#define PV_JSON_PADDING 64
#define PV_JSON_MAX_DEPTH 1000

typedef struct
{
  const char *at;
  gboolean too_deep;
} PvJsonFault;

static inline const char *
pv_json_fail (const char *at, PvJsonFault *fault)
{
  *fault = (PvJsonFault){ .at = at };
  return NULL;
}

static inline gboolean
pv_json_is_space (char byte)
{
  return (guint8) byte <= ' ' && (byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t');
}

static inline const char *
pv_json_skip_space (const char *at)
{
  while (pv_json_is_space (*at))
    at++;
  return at;
}

/* Finds the next quote, backslash or control character. */
static inline const char *
pv_json_find_special_portably (const char *at)
{
  while ((guint8) *at >= ' ' && *at != '"' && *at != '\\')
    at++;
  return at;
}

static inline const char *
pv_json_find_special (const char *at)
{
#ifdef __SSE2__
  for (;; at += 16)
    {
      __m128i bytes = _mm_loadu_si128 ((const __m128i *) at);
      __m128i quotes = _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('"'));
      __m128i backslashes = _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('\\'));
      __m128i controls = _mm_cmpeq_epi8 (_mm_min_epu8 (bytes, _mm_set1_epi8 (' ' - 1)), bytes);
      int found = _mm_movemask_epi8 (_mm_or_si128 (_mm_or_si128 (quotes, backslashes), controls));

      if (found != 0)
        return at + __builtin_ctz (found);
    }
#else
  return pv_json_find_special_portably (at);
#endif
}

/* AT is what pv_json_find_special() found, and is not a quote. */
const char *pv_json_scan_escape (const char *at, PvJsonFault *fault);

/* AT is past the opening quote. */
static inline const char *
pv_json_scan_string (const char *at, PvJsonFault *fault)
{
  while (G_UNLIKELY (*(at = pv_json_find_special (at)) != '"'))
    if ((at = pv_json_scan_escape (at, fault)) == NULL)
      return NULL;
  return at + 1;
}

/* The sum wraps past 19 digits. */
static inline const char *
pv_json_sum_digits (const char *at, guint64 *sum)
{
  for (guint digit; (digit = (guint8) *at - (guint) '0') < 10; at++)
    *sum = *sum * 10 + digit;
  return at;
}

/* AT is the "e". */
const char *pv_json_scan_exponent (const char *at, PvJsonFault *fault);

G_ALWAYS_INLINE static inline const char *
pv_json_scan_number (const char *start, PvJsonValue *value, PvJsonFault *fault)
{
  const char *first = G_UNLIKELY (*start == '-') ? start + 1 : start;
  guint64 digits = 0;
  const char *at = *first == '0' ? first + 1 : pv_json_sum_digits (first, &digits);
  gsize n_digits = at - first;
  gsize n_decimals = 0;

  if (G_UNLIKELY (n_digits == 0))
    return pv_json_fail (at, fault);
  if (*at == '.')
    {
      const char *fraction = at + 1;

      at = pv_json_sum_digits (fraction, &digits);
      n_decimals = at - fraction;
      if (G_UNLIKELY (n_decimals == 0))
        return pv_json_fail (at, fault);
    }
  if (G_UNLIKELY (first != start || n_digits + n_decimals > 19))
    n_decimals = PV_JSON_NOT_PLAIN;
  if (G_UNLIKELY ((*at | 0x20) == 'e'))
    {
      n_decimals = PV_JSON_NOT_PLAIN;
      if ((at = pv_json_scan_exponent (at, fault)) == NULL)
        return NULL;
    }

  value->text = start;
  value->length = at - start;
  value->type = PV_JSON_NUMBER;
  value->digits = digits;
  value->n_decimals = n_decimals;
  return at;
}

/* What a value that starts with BYTE is; PV_JSON_ABSENT if none does. */
PvJsonType pv_json_get_type (char byte);

/* A key and its colon. */
const char *pv_json_scan_key (const char *at, PvJsonValue *key, PvJsonFault *fault);

/* Any value, and the space before it. DEPTH counts the containers around it. */
const char *pv_json_scan_value (const char *at, guint depth, PvJsonValue *value,
                                PvJsonFault *fault);

/* The same, with no call for a string or a number. */
G_ALWAYS_INLINE static inline const char *
pv_json_scan_value_inline (const char *at, guint depth, PvJsonValue *value, PvJsonFault *fault)
{
  if (*at == '"')
    {
      const char *end = pv_json_scan_string (at + 1, fault);

      if (G_UNLIKELY (end == NULL))
        return NULL;
      value->text = at + 1;
      value->length = end - at - 2;
      value->type = PV_JSON_STRING;
      return end;
    }
  if (*at >= '0' && *at <= '9')
    return pv_json_scan_number (at, value, fault);
  return pv_json_scan_value (at, depth, value, fault);
}
