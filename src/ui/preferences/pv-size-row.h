/* A row that chooses a size from a list, for a setting that counts MiB. */
#pragma once

#include <adwaita.h>

/* Lists the powers of two from LEAST_MIB to MOST_MIB in ROW, with the setting's own value if it is
 * another, and keeps the two in step. */
void pv_size_row_bind (AdwComboRow *row, GSettings *settings, const char *key, guint32 least_mib,
                       guint32 most_mib);
