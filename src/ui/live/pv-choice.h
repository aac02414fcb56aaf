/* A labelled drop-down whose items may change while it is shown.
 *
 *   "chosen" (const char *value)   by the user
 */
#pragma once

#include <gtk/gtk.h>

#define PV_TYPE_CHOICE (pv_choice_get_type ())
G_DECLARE_FINAL_TYPE (PvChoice, pv_choice, PV, CHOICE, GtkBox)

/* LABEL has a mnemonic. */
PvChoice *pv_choice_new (const char *label, const char *tooltip);
/* LABELS and VALUES are equally long, and end with NULL. SELECTED is one of the values, or NULL.
 * With no items the choice is hidden. Cheap when nothing is new. */
void pv_choice_set_items (PvChoice *self, const char *const *labels, const char *const *values,
                          const char *selected);
