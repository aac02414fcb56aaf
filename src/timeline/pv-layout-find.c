/* Finds groups and lanes in a layout, and the places that a group can move to. */

#include "timeline/pv-layout.h"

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

const PvGroup *
pv_layout_find_group_by_id (const PvLayout *self, guint32 id)
{
  for (guint i = 0; i < self->n_groups; i++)
    if (self->groups[i].id == id)
      return &self->groups[i];
  return NULL;
}

static gboolean
are_siblings (const PvGroup *a, const PvGroup *b)
{
  return a->heading == b->heading && a->pinned == b->pinned && a->id != PV_GROUP_FOLDED
         && b->id != PV_GROUP_FOLDED;
}

const PvGroup *
pv_layout_find_sibling (const PvLayout *self, const PvGroup *group, gboolean below)
{
  int step = below ? 1 : -1;

  for (gssize i = group - self->groups + step; i >= 0 && i < (gssize) self->n_groups; i += step)
    if (are_siblings (group, &self->groups[i]))
      return &self->groups[i];
  return NULL;
}

const PvGroup *
pv_layout_find_drop (const PvLayout *self, const PvGroup *group, int y)
{
  const PvGroup *target = NULL;

  for (const PvGroup *each = self->groups; each < self->groups + self->n_groups; each++)
    if (are_siblings (group, each) && (target == NULL || each->y <= y))
      target = each;
  return target != NULL ? target : group;
}

int
pv_layout_get_bottom (const PvLayout *self, const PvGroup *group)
{
  const PvGroup *last = group;

  while (last + 1 < self->groups + self->n_groups && last[1].heading == group->id)
    last++;
  return last->y + last->height;
}

void
pv_layout_move (const PvLayout *self, const PvGroup *group, const PvGroup *target,
                PvArrangement *arrangement)
{
  guint32 place = 0;

  for (const PvGroup *each = self->groups; each < self->groups + self->n_groups; each++)
    {
      if (each == target && target <= group)
        pv_arrangement_set_place (arrangement, group->id, place++);
      if (each != group && are_siblings (group, each))
        pv_arrangement_set_place (arrangement, each->id, place++);
      if (each == target && target > group)
        pv_arrangement_set_place (arrangement, group->id, place++);
    }
}
