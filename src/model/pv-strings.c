#include "model/pv-strings.h"

#include <string.h>

#include "model/pv-budgets.h"
#include "model/pv-types.h"

/* What a string costs beyond its bytes: its place in the set and, for most, in a builder's ids. */
#define OVERHEAD_BYTES 128
#define CHARGE_STEP_BYTES 65536

struct PvStrings
{
  GStringChunk *chunk;
  GHashTable *known;
  PvStrings *base;
  gsize size;
  gsize charged;
};

PvStrings *
pv_strings_new (PvStrings *base)
{
  PvStrings *self = g_atomic_rc_box_new0 (PvStrings);

  self->chunk = g_string_chunk_new (16384);
  self->known = g_hash_table_new (g_str_hash, g_str_equal);
  self->base = base;
  return self;
}

PvStrings *
pv_strings_ref (PvStrings *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_strings (gpointer data)
{
  PvStrings *self = data;

  if (self->charged > 0)
    pv_budgets_refund (self->charged);
  g_hash_table_unref (self->known);
  g_string_chunk_free (self->chunk);
  g_clear_pointer (&self->base, pv_strings_unref);
}

void
pv_strings_unref (PvStrings *self)
{
  g_atomic_rc_box_release_full (self, clear_strings);
}

static const char *
add (PvStrings *self, const char *text)
{
  char *kept = g_string_chunk_insert (self->chunk, text);

  g_hash_table_add (self->known, kept);
  self->size += strlen (text) + OVERHEAD_BYTES;
  if (self->size - self->charged >= CHARGE_STEP_BYTES)
    {
      pv_budgets_charge (self->size - self->charged);
      self->charged = self->size;
    }
  return kept;
}

const char *
pv_strings_intern (PvStrings *self, const char *text)
{
  const char *known = g_hash_table_lookup (self->known, text != NULL ? text : "");
  g_autofree char *valid = NULL;

  if (known != NULL)
    return known;
  valid = g_utf8_make_valid (text != NULL ? text : "", -1);
  if (strlen (valid) > PV_MAX_NAME_BYTES)
    *g_utf8_prev_char (valid + PV_MAX_NAME_BYTES + 1) = '\0';
  known = g_hash_table_lookup (self->known, valid);
  return known != NULL ? known : add (self, valid);
}
