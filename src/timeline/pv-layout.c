#include "timeline/pv-layout.h"

#include <glib/gi18n.h>

#include "timeline/pv-lane-class.h"

#define GROUP_PADDING 3
#define LANE_SPACING 3
#define MAX_ID_CHARS 10
#define SHORT_ID_CHARS 7
/* Leaves room to scale any position to device pixels. Lanes past it are left out. */
#define MAX_HEIGHT (1 << 27)

typedef enum
{
  CHOICE_COLLAPSED = 1 << 0,
  CHOICE_UNFOLDED = 1 << 1,
  CHOICE_HIDDEN = 1 << 2,
} Choice;

struct PvArrangement
{
  GHashTable *choices; /* group → Choice */
};

PvArrangement *
pv_arrangement_new (void)
{
  PvArrangement *self = g_new0 (PvArrangement, 1);

  self->choices = g_hash_table_new (NULL, NULL);
  return self;
}

void
pv_arrangement_free (PvArrangement *self)
{
  g_hash_table_unref (self->choices);
  g_free (self);
}

static guint
get_choices (const PvArrangement *self, guint32 group)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->choices, GUINT_TO_POINTER (group)));
}

static void
change_choices (PvArrangement *self, guint32 group, guint removed, guint added)
{
  guint choices = (get_choices (self, group) & ~removed) | added;

  g_hash_table_insert (self->choices, GUINT_TO_POINTER (group), GUINT_TO_POINTER (choices));
}

static void
fold_all (PvArrangement *self)
{
  GHashTableIter iter;
  gpointer choices;

  g_hash_table_iter_init (&iter, self->choices);
  while (g_hash_table_iter_next (&iter, NULL, &choices))
    g_hash_table_iter_replace (&iter,
                               GUINT_TO_POINTER (GPOINTER_TO_UINT (choices) & ~CHOICE_UNFOLDED));
}

void
pv_arrangement_set_collapsed (PvArrangement *self, guint32 group, gboolean collapsed)
{
  change_choices (self, group, CHOICE_COLLAPSED, collapsed ? CHOICE_COLLAPSED : CHOICE_UNFOLDED);
  if (group == PV_GROUP_FOLDED && collapsed)
    fold_all (self);
}

void
pv_arrangement_set_hidden (PvArrangement *self, guint32 group, gboolean hidden)
{
  change_choices (self, group, CHOICE_HIDDEN, hidden ? CHOICE_HIDDEN : 0);
}

guint32
pv_track_get_group (const PvTrack *track)
{
  return track->kind == PV_TRACK_CORE ? PV_GROUP_CORES : track->owner;
}

gboolean
pv_group_is_thread (const PvGroup *self)
{
  return self->id != PV_GROUP_CORES && self->id != PV_GROUP_FOLDED;
}

/* Ids that are addresses are too long for the gutter, and differ only at their end. */
static char *
dup_thread_title (const PvSnapshot *snapshot, guint32 id)
{
  const PvThread *thread = pv_snapshot_get_thread (snapshot, id);
  glong length = g_utf8_strlen (thread->source_id, -1);

  if (*thread->name != '\0' || length <= MAX_ID_CHARS)
    return pv_snapshot_dup_thread_label (snapshot, id);
  return g_strdup_printf (_ ("Thread …%s"),
                          g_utf8_offset_to_pointer (thread->source_id, length - SHORT_ID_CHARS));
}

char *
pv_group_dup_title (const PvGroup *self, const PvSnapshot *snapshot)
{
  if (self->id == PV_GROUP_CORES)
    return g_strdup (_ ("Cores"));
  if (self->id == PV_GROUP_FOLDED)
    return g_strdup_printf (ngettext ("%u folded thread", "%u folded threads", self->n_folded),
                            self->n_folded);
  return dup_thread_title (snapshot, self->id);
}

enum
{
  N_RANKS = 11
};

/* A lane that has no place yet. */
typedef struct
{
  PvLane lane;
  guint32 group;
  gint64 ranks[N_RANKS]; /* compared in turn */
} Candidate;

static int
compare_candidates (gconstpointer a, gconstpointer b)
{
  const gint64 *first = ((const Candidate *) a)->ranks;
  const gint64 *second = ((const Candidate *) b)->ranks;

  for (int i = 0; i < N_RANKS; i++)
    if (first[i] != second[i])
      return first[i] < second[i] ? -1 : 1;
  return 0;
}

/* Where a thread comes among those of its process, when the producer does not say. */
typedef struct
{
  guint32 eldest; /* the first thread with the same name but for a number, as in "Worker 2" */
  guint32 number;
} Kinship;

static Kinship *
find_kinships (const PvSnapshot *snapshot)
{
  guint32 n_threads = pv_snapshot_get_n_threads (snapshot);
  g_autoptr (GHashTable) eldest = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Kinship *kinships = g_new0 (Kinship, n_threads);

  for (guint32 id = 0; id < n_threads; id++)
    {
      const char *name = pv_snapshot_get_thread (snapshot, id)->name;
      gsize length = strlen (name);
      gpointer first = GUINT_TO_POINTER (id);
      g_autofree char *stem = NULL;

      while (length > 0 && g_ascii_isdigit (name[length - 1]))
        length--;
      stem = g_strndup (name, length);
      if (length > 0 && !g_hash_table_lookup_extended (eldest, stem, NULL, &first))
        g_hash_table_insert (eldest, g_steal_pointer (&stem), first);
      kinships[id] = (Kinship){ GPOINTER_TO_UINT (first),
                                (guint32) g_ascii_strtoull (name + length, NULL, 10) };
    }
  return kinships;
}

/* Cores come first. Threads follow in the producer's order, and else in the order of their
 * creation, with the one that makes the frames on top and a pool in the order of its numbers. */
static Candidate
rank_lane (const PvSnapshot *snapshot, const Kinship *kinships, PvLane lane)
{
  const PvTrack *track = pv_snapshot_get_track (snapshot, lane.track);
  const PvThread *thread;
  Kinship kinship;

  if (lane.kind == PV_LANE_CORE)
    return (Candidate){ lane, PV_GROUP_CORES, { 0, track->owner } };

  thread = pv_snapshot_get_thread (snapshot, track->owner);
  kinship = kinships[track->owner];
  return (Candidate){
    lane,
    track->owner,
    { thread->folded ? 2 : 1, pv_snapshot_get_process (snapshot, thread->process)->sort_index,
      thread->process, thread->sort_index, track->owner != pv_snapshot_get_frame_thread (snapshot),
      pv_snapshot_get_thread (snapshot, kinship.eldest)->system_id, kinship.eldest, kinship.number,
      track->owner, lane.kind, track->index }
  };
}

static GArray *
list_candidates (const PvSnapshot *snapshot, const PvArrangement *arrangement)
{
  GArray *candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  g_autofree Kinship *kinships = find_kinships (snapshot);

  for (guint32 id = 0; id < pv_snapshot_get_n_tracks (snapshot); id++)
    {
      const PvTrack *track = pv_snapshot_get_track (snapshot, id);
      PvLane lane = { .track = id, .n_rows = pv_snapshot_get_track_size (snapshot, id).n_rows };
      Candidate candidate;

      if (lane.n_rows == 0 || !pv_lane_kind_for_track (track->kind, &lane.kind)
          || (get_choices (arrangement, pv_track_get_group (track)) & CHOICE_HIDDEN) != 0)
        continue;

      lane.row_height = pv_lane_class_get (lane.kind)->row_height;
      candidate = rank_lane (snapshot, kinships, lane);
      g_array_append_val (candidates, candidate);
    }
  g_array_sort (candidates, compare_candidates);
  return candidates;
}

static gboolean
is_folded (const PvSnapshot *snapshot, guint32 group)
{
  return group != PV_GROUP_CORES && pv_snapshot_get_thread (snapshot, group)->folded;
}

static void
add_group (PvLayout *self, const Candidate *members, guint n_members, gboolean collapsed)
{
  PvGroup *group = &self->groups[self->n_groups++];
  gboolean is_cores = members->group == PV_GROUP_CORES;
  int y = self->height + GROUP_PADDING;

  *group = (PvGroup){ .id = members->group, .first_lane = self->n_lanes, .y = self->height };
  group->collapsible = is_cores || n_members > 1 || members->lane.n_rows > 1;
  group->collapsed = collapsed && group->collapsible;
  if (group->collapsed)
    n_members = is_cores ? 0 : 1;

  for (guint i = 0; i < n_members && y < MAX_HEIGHT; i++)
    {
      PvLane *lane = &self->lanes[self->n_lanes++];

      *lane = members[i].lane;
      if (group->collapsed)
        lane->n_rows = 1;
      if (i > 0 && lane->kind == lane[-1].kind && !is_cores)
        y += LANE_SPACING;
      lane->y = y;
      y += (int) lane->n_rows * lane->row_height;
      group->n_lanes++;
    }

  group->height = MAX (y + GROUP_PADDING - group->y, PV_TITLE_HEIGHT + 1);
  self->height += group->height;
}

static gboolean
is_shown (const PvSnapshot *snapshot, const PvArrangement *arrangement, guint32 group)
{
  guint choices = get_choices (arrangement, group) | get_choices (arrangement, PV_GROUP_FOLDED);

  return !is_folded (snapshot, group) || (choices & CHOICE_UNFOLDED) != 0;
}

/* MEMBERS are the lanes of all folded threads. */
static void
add_folded_heading (PvLayout *self, const PvArrangement *arrangement, const Candidate *members,
                    guint n_members)
{
  PvGroup heading = {
    .id = PV_GROUP_FOLDED,
    .first_lane = self->n_lanes,
    .y = self->height,
    .height = PV_TITLE_HEIGHT + 1,
    .collapsible = TRUE,
    .collapsed = (get_choices (arrangement, PV_GROUP_FOLDED) & CHOICE_UNFOLDED) == 0,
  };
  gboolean hides_any = FALSE;

  for (guint i = 0; i < n_members; i++)
    {
      heading.n_folded += i == 0 || members[i].group != members[i - 1].group;
      hides_any |= (get_choices (arrangement, members[i].group) & CHOICE_UNFOLDED) == 0;
    }
  if (heading.collapsed && !hides_any)
    return;

  self->groups[self->n_groups++] = heading;
  self->height += heading.height;
}

PvLayout *
pv_layout_new (const PvSnapshot *snapshot, const PvArrangement *arrangement)
{
  g_autoptr (GArray) list = list_candidates (snapshot, arrangement);
  const Candidate *candidates = (const Candidate *) list->data;
  PvLayout *self = g_new0 (PvLayout, 1);

  self->groups = g_new (PvGroup, list->len + 1);
  self->lanes = g_new (PvLane, list->len);

  for (guint start = 0, end = 0; start < list->len && self->height < MAX_HEIGHT; start = end)
    {
      guint32 group = candidates[start].group;

      while (end < list->len && candidates[end].group == group)
        end++;
      if (is_folded (snapshot, group)
          && (start == 0 || !is_folded (snapshot, candidates[start - 1].group)))
        add_folded_heading (self, arrangement, candidates + start, list->len - start);
      if (is_shown (snapshot, arrangement, group))
        add_group (self, candidates + start, end - start,
                   (get_choices (arrangement, group) & CHOICE_COLLAPSED) != 0);
    }
  return self;
}

void
pv_layout_free (PvLayout *self)
{
  g_free (self->groups);
  g_free (self->lanes);
  g_free (self);
}

static int
compare_y_to_group (const void *key, const void *element)
{
  const PvGroup *group = element;
  int y = *(const int *) key;

  return (y >= group->y + group->height) - (y < group->y);
}

const PvGroup *
pv_layout_find_group (const PvLayout *self, int y)
{
  if (self->n_groups == 0)
    return NULL;
  return bsearch (&y, self->groups, self->n_groups, sizeof (PvGroup), compare_y_to_group);
}

const PvLane *
pv_layout_find_lane (const PvLayout *self, int y, guint32 *row)
{
  const PvGroup *group = pv_layout_find_group (self, y);

  for (guint i = 0; group != NULL && i < group->n_lanes; i++)
    {
      const PvLane *lane = &self->lanes[group->first_lane + i];

      if (y >= lane->y && y < lane->y + (int) lane->n_rows * lane->row_height)
        {
          *row = (y - lane->y) / lane->row_height;
          return lane;
        }
    }
  return NULL;
}

const PvLane *
pv_layout_find_track (const PvLayout *self, guint32 track)
{
  for (guint i = 0; i < self->n_lanes; i++)
    if (self->lanes[i].track == track)
      return &self->lanes[i];
  return NULL;
}
