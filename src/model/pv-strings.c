#include "model/pv-strings.h"

#include <string.h>

#include "model/pv-types.h"

struct PvStrings
{
  GStringChunk *chunk;
  PvStrings *base;
};

PvStrings *
pv_strings_new (PvStrings *base)
{
  PvStrings *self = g_atomic_rc_box_new (PvStrings);

  self->chunk = g_string_chunk_new (16384);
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

  g_string_chunk_free (self->chunk);
  g_clear_pointer (&self->base, pv_strings_unref);
}

void
pv_strings_unref (PvStrings *self)
{
  g_atomic_rc_box_release_full (self, clear_strings);
}

const char *
pv_strings_intern (PvStrings *self, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text != NULL ? text : "", -1);

  if (strlen (valid) > PV_MAX_NAME_BYTES)
    *g_utf8_prev_char (valid + PV_MAX_NAME_BYTES + 1) = '\0';
  return g_string_chunk_insert_const (self->chunk, valid);
}
