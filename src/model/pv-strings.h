/* Interned strings. One thread adds; any thread may read a string that it was given. */
#pragma once

#include <glib.h>

typedef struct PvStrings PvStrings;

/* Takes over BASE, which may be NULL, only to keep its strings alive. */
PvStrings *pv_strings_new (PvStrings *base);
PvStrings *pv_strings_ref (PvStrings *self);
void pv_strings_unref (PvStrings *self);

/* TEXT as valid UTF-8 of at most PV_MAX_NAME_BYTES. NULL is the empty string. */
const char *pv_strings_intern (PvStrings *self, const char *text);
