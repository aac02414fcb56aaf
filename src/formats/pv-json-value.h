/* A JSON value that the reader has checked, seen in place: it lasts for the reader's callback. */
#pragma once

#include <glib.h>

typedef enum
{
  PV_JSON_ABSENT,
  PV_JSON_NULL,
  PV_JSON_FALSE,
  PV_JSON_TRUE,
  PV_JSON_NUMBER,
  PV_JSON_STRING,
  PV_JSON_ARRAY,
  PV_JSON_OBJECT,
} PvJsonType;

#define PV_JSON_NOT_PLAIN G_MAXUINT8

typedef struct
{
  const char *text; /* as written, but a string is without its quotes; not terminated */
  guint32 length;
  PvJsonType type;
  /* A number with no sign or exponent and at most 19 digits is digits / 10^n_decimals. For other
   * numbers n_decimals is PV_JSON_NOT_PLAIN. */
  guint64 digits;
  guint8 n_decimals;
} PvJsonValue;

/* Names and ids are written as either. */
static inline gboolean
pv_json_value_is_text (const PvJsonValue *self)
{
  return self->type == PV_JSON_STRING || self->type == PV_JSON_NUMBER;
}

/* Appends a string with its escapes decoded, or a number as written. Half a surrogate pair, a NUL
 * and invalid UTF-8 become U+FFFD. Other values append nothing. */
void pv_json_value_append_text (const PvJsonValue *self, GString *out);
char *pv_json_value_dup_text (const PvJsonValue *self);
/* Whether it is the string TEXT, however it is escaped. */
gboolean pv_json_value_is_string (const PvJsonValue *self, const char *text);
/* Appends an object or an array as written, less the space between its tokens. */
void pv_json_value_append_compact (const PvJsonValue *self, GString *out);

extern const guint64 pv_json_powers_of_ten[19];

/* These take a number, or a string that holds one, and fail if the result does not fit. */

/* The value times 10^SCALE, exactly, and rounded half away from zero. SCALE is at most 18. */
gboolean pv_json_value_scale_text (const PvJsonValue *self, guint scale, gint64 *result);

/* The same, with no call for a plain number. */
static inline gboolean
pv_json_value_get_scaled (const PvJsonValue *self, guint scale, gint64 *result)
{
  if (G_UNLIKELY (self->type != PV_JSON_NUMBER || self->n_decimals > scale))
    return pv_json_value_scale_text (self, scale, result);
  return !__builtin_mul_overflow (self->digits, pv_json_powers_of_ten[scale - self->n_decimals],
                                  result);
}

gboolean pv_json_value_get_double (const PvJsonValue *self, double *result);

/* Goes through the members of an object. Any other value has none. */
typedef struct
{
  const char *at;
} PvJsonIter;

void pv_json_iter_init (PvJsonIter *self, const PvJsonValue *object);
gboolean pv_json_iter_next (PvJsonIter *self, PvJsonValue *key, PvJsonValue *value);
/* The last member of that name, or a value that is PV_JSON_ABSENT. */
PvJsonValue pv_json_value_find_member (const PvJsonValue *self, const char *name);
