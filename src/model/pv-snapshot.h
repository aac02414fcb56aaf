/* An immutable view of a capture at one moment. Any thread may use one, with no lock.
 *
 * Ids are indexes from 0 and keep their meaning in later snapshots of the same builder. What a
 * getter returns lives as long as the snapshot. The spans themselves are read through
 * pv-walker.h (exactly), pv-totals.h (as sums) and pv-rows.h (for drawing and picking).
 */
#pragma once

#include <gio/gio.h>

#include "model/pv-types.h"

typedef struct PvSnapshot PvSnapshot;

#define PV_TYPE_SNAPSHOT (pv_snapshot_get_type ())
GType pv_snapshot_get_type (void);

PvSnapshot *pv_snapshot_ref (PvSnapshot *self);
void pv_snapshot_unref (PvSnapshot *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvSnapshot, pv_snapshot_unref)

/* Whether both came from one builder, so that their ids agree and one continues the other. */
gboolean pv_snapshot_is_same_capture (const PvSnapshot *self, const PvSnapshot *other);

/* From the earliest time in the capture to the latest, which a span that takes no time may have;
 * {0, 0} when there is none. To cover everything, ask for PV_RANGE_ALL. */
PvRange pv_snapshot_get_range (const PvSnapshot *self);

guint32 pv_snapshot_get_n_sites (const PvSnapshot *self);
const PvSite *pv_snapshot_get_site (const PvSnapshot *self, guint32 site);

guint32 pv_snapshot_get_n_processes (const PvSnapshot *self);
const PvProcess *pv_snapshot_get_process (const PvSnapshot *self, guint32 process);

guint32 pv_snapshot_get_n_threads (const PvSnapshot *self);
const PvThread *pv_snapshot_get_thread (const PvSnapshot *self, guint32 thread);
/* The thread's name, or "Thread 4242" for one that has none. */
char *pv_snapshot_dup_thread_label (const PvSnapshot *self, guint32 thread);

typedef struct
{
  guint64 n_spans; /* open ones included */
  guint32 n_rows;  /* the greatest depth, plus 1 */
  guint32 n_open;  /* begun and not ended; they last until the snapshot's end */
  PvRange range;   /* from the first event to the last */
} PvTrackSize;

guint32 pv_snapshot_get_n_tracks (const PvSnapshot *self);
const PvTrack *pv_snapshot_get_track (const PvSnapshot *self, guint32 track);
PvTrackSize pv_snapshot_get_track_size (const PvSnapshot *self, guint32 track);
/* PV_NONE when there is none. Costs a pass over the tracks. */
guint32 pv_snapshot_find_track (const PvSnapshot *self, PvTrackKind kind, guint32 owner,
                                guint32 index);
/* The spans of all PV_TRACK_ZONES. */
guint64 pv_snapshot_count_zones (const PvSnapshot *self);

/* Frames tile the time from the first one's start to the last one's end. */
guint32 pv_snapshot_get_n_frames (const PvSnapshot *self);
PvRange pv_snapshot_get_frame (const PvSnapshot *self, guint32 frame);
/* The frame that holds TIME_NS, or PV_NONE. */
guint32 pv_snapshot_find_frame (const PvSnapshot *self, gint64 time_ns);
/* The thread that marks the frames, or PV_NONE. */
guint32 pv_snapshot_get_frame_thread (const PvSnapshot *self);
/* The same capture with other frames: N_BOUNDS ascending times give N_BOUNDS - 1 of them. */
PvSnapshot *pv_snapshot_new_with_frames (PvSnapshot *self, const gint64 *bounds_ns,
                                         guint32 n_bounds, guint32 thread, const char *marker);

/* The gaps of kind PV_GAP_LET_GO are for all threads, and as they are now: while the snapshot of a
 * live capture is held, a later call may give longer ones. Those of kind PV_GAP_DAMAGED are
 * the ones that reading has found so far. */
const PvGap *pv_snapshot_get_gaps (const PvSnapshot *self, guint32 *n_gaps);
/* Whether such a gap overlaps RANGE, so that a walk of it may miss spans. */
gboolean pv_snapshot_has_let_go (const PvSnapshot *self, PvRange range);
gboolean pv_snapshot_has_gap (const PvSnapshot *self, PvGapKind kind, PvRange range);
/* A live capture lets nothing go between these two calls, which are made on one thread and nest. */
void pv_snapshot_hold_detail (PvSnapshot *self);
void pv_snapshot_release_detail (PvSnapshot *self);
const PvFlow *pv_snapshot_get_flows (const PvSnapshot *self, guint32 *n_flows);
const PvAggregate *pv_snapshot_get_aggregates (const PvSnapshot *self, guint32 *n_aggregates);
const PvSystemId *pv_snapshot_get_system_ids (const PvSnapshot *self, guint32 *n_ids);
const PvProperty *pv_snapshot_get_properties (const PvSnapshot *self, guint32 *n_properties);
/* NULL when it is not set. */
const char *pv_snapshot_get_property (const PvSnapshot *self, const char *key);

/* Checks every block of an opened file that RANGE touches, so that its damage is known. */
void pv_snapshot_find_damage (PvSnapshot *self, PvRange range, GCancellable *cancellable);
/* A source that is dispatched soon after any thread finds more damage in the capture. */
GSource *pv_snapshot_create_damage_source (PvSnapshot *self);
/* An equal snapshot, for those who keep their results until the snapshot is another. */
PvSnapshot *pv_snapshot_renew (PvSnapshot *self);

/* Events known to be lost: the sum over the gaps. */
guint64 pv_snapshot_count_dropped (const PvSnapshot *self);
/* Zones that are still open count as unclosed. The count of damaged blocks grows as reading
 * finds them. */
guint64 pv_snapshot_count_irregular (const PvSnapshot *self, PvIrregularity kind);
/* A key for reports, such as "stray_ends". */
const char *pv_irregularity_get_id (PvIrregularity kind);
/* A translated sentence, such as "3 ends had no begin and were ignored". */
char *pv_irregularity_describe (PvIrregularity kind, guint64 count);
