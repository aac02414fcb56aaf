/* Where each lane of a snapshot lies, top to bottom, in logical pixels. Immutable once made. */
#pragma once

#include "model/pv-snapshot.h"

/* The lane names are left of the lanes. The frame strip leaves the same room. */
#define PV_GUTTER_WIDTH 168
/* The line of a group that holds its title. */
#define PV_TITLE_HEIGHT 22

/* Each has a row in the table of pv-lane-class.c. */
typedef enum
{
  PV_LANE_CORE,
  PV_LANE_SCHEDULE,
  PV_LANE_ZONES,
  PV_N_LANE_KINDS
} PvLaneKind;

typedef struct
{
  PvLaneKind kind;
  guint32 track;
  guint32 n_rows; /* that are shown; at least 1 */
  int y;
  int row_height; /* with a line of space below */
} PvLane;

/* A group's id is its thread, or one of these. */
#define PV_GROUP_CORES (PV_NONE - 1)
/* A heading with no lanes, below the other threads. The folded threads follow it while it is
 * expanded. One that is itself expanded shows too, until the heading is next collapsed. */
#define PV_GROUP_FOLDED (PV_NONE - 2)

typedef struct
{
  guint32 id;
  guint first_lane;
  guint n_lanes;
  guint n_folded; /* the threads under PV_GROUP_FOLDED */
  int y;
  int height;
  gboolean collapsible;
  gboolean collapsed; /* a thread then keeps the first row of its first lane */
} PvGroup;

typedef struct
{
  PvGroup *groups; /* they tile the height */
  guint n_groups;
  PvLane *lanes;
  guint n_lanes;
  int height;
} PvLayout;

/* What the user has done to the groups. It outlives snapshots, whose ids do not change. */
typedef struct PvArrangement PvArrangement;

PvArrangement *pv_arrangement_new (void);
void pv_arrangement_free (PvArrangement *self);
void pv_arrangement_set_collapsed (PvArrangement *self, guint32 group, gboolean collapsed);
void pv_arrangement_set_hidden (PvArrangement *self, guint32 group, gboolean hidden);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvArrangement, pv_arrangement_free)

/* Costs a sort of the tracks. */
PvLayout *pv_layout_new (const PvSnapshot *snapshot, const PvArrangement *arrangement);
void pv_layout_free (PvLayout *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvLayout, pv_layout_free)

/* Each returns NULL when there is none. */
const PvGroup *pv_layout_find_group (const PvLayout *self, int y);
const PvLane *pv_layout_find_lane (const PvLayout *self, int y, guint32 *row);
const PvLane *pv_layout_find_track (const PvLayout *self, guint32 track);

/* The id of the group that holds a track's lane. */
guint32 pv_track_get_group (const PvTrack *track);
gboolean pv_group_is_thread (const PvGroup *self);
char *pv_group_dup_title (const PvGroup *self, const PvSnapshot *snapshot);
