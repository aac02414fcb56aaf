/* Says what a file that no importer reads is, and what to do instead. */
#pragma once

#include <glib.h>

/* HEAD is the input's first bytes. Both set PV_ERROR_UNKNOWN_FORMAT, or PV_ERROR_EMPTY. */

/* TRUE, with ERROR set, for a file whose start proves that we cannot read it. Ask before the
 * importers, which could take the text inside such a file for their own. */
gboolean pv_foreign_recognize (const guint8 *head, gsize length, GError **error);
/* For a file that the importers refused too: a best guess, or else the formats that we read. */
void pv_foreign_explain (const guint8 *head, gsize length, GError **error);
