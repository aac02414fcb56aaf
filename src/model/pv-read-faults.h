/* Whether the file under a snapshot has failed, or was changed by another program, since it was
 * opened. Readers pass over what they cannot read, so ask after computing and before reporting.
 * Any thread may ask, and the disk is not touched. */
#pragma once

#include "model/pv-snapshot.h"

/* FALSE for good, once a read has failed or has found the file changed. */
gboolean pv_snapshot_check_reads (const PvSnapshot *self, GError **error);
/* Whether a copy that has just been made may be kept. KNOWN_DAMAGE is the count of damaged blocks
 * from before. A second try at the same copy passes, unless the file was changed. */
gboolean pv_snapshot_check_copied (const PvSnapshot *self, guint64 known_damage,
                                   gboolean replaces_file, GError **error);
/* Is cancelled once pv_snapshot_check_reads() would fail. */
GCancellable *pv_snapshot_get_read_alarm (const PvSnapshot *self);
/* Whether it reads a .pvcap file that was opened, and not one that we are writing. */
gboolean pv_snapshot_is_from_file (const PvSnapshot *self);
