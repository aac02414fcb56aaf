/* Whether an analysis may keep what it has read. Any thread may ask. */
#pragma once

#include "model/pv-snapshot.h"

/* Whether AFTER only adds to BEFORE: not when a pause goes back to an older snapshot, nor once a
 * site has been renamed. Costs a pass over the sites and tracks. */
gboolean pv_snapshot_continues (const PvSnapshot *after, const PvSnapshot *before);
