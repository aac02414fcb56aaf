/* Files in the scratch folder, and commands run in the test's own process, where faults reach them.
 * Names are relative to the scratch folder. */
#pragma once

#include "cli/pv-command.h"
#include "disk/pv-fault.h"
#include "model/pv-snapshot.h"

#define PV_EARLIER_TEXT "an earlier file"

/* In place of g_test_init(). Makes the folder "out", and a cache folder of the test's own. */
void pv_disk_test_init (int *argc, char ***argv);

/* N_FRAMES frames of one zone each, named "Draw", in chunks of 8. Its snapshot is finished. */
PvSnapshot *pv_disk_test_new_capture (guint n_frames, gint64 zone_ns);
void pv_disk_test_export (PvSnapshot *snapshot, const char *name);

GBytes *pv_disk_test_read (const char *name);
/* In place, as cp does. */
void pv_disk_test_write (const char *name, gconstpointer data, gsize length);
void pv_disk_test_assert_text (const char *name, const char *text);
/* Empties "out", and returns how many files it had. */
guint pv_disk_test_clear_output (void);

/* A word of ARGUMENTS that starts with @ is a name. Returns standard output, or NULL and an error.
 * *WAS_HIT is what pv_fault_disarm() said. */
GBytes *pv_disk_test_run (const PvCommand *command, const char *arguments, const PvFault *fault,
                          gboolean *was_hit, GError **error);
void pv_disk_test_assert_mentions (const GError *error, const char *text);
