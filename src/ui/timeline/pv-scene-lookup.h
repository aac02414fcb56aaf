/* The first member of a lookup (ui/pv-lookups.h) in the lanes: their scene as it was when the user
 * acted, in a form that another thread may read. */
#pragma once

#include "timeline/pv-hit.h"
#include "ui/pv-lookups.h"

typedef struct
{
  PvScene scene; /* holds its snapshot and layout; of its marks, it has only the selected span */
  PvPick selected_span;
  double x;
  double y;
  PvHit hit;
} PvSceneLookup;

/* SIZE is of the structure that starts with a PvSceneLookup; the rest of it is zeroed. */
gpointer pv_scene_lookup_new (gsize size, const PvScene *scene, double x, double y);
void pv_scene_lookup_free (gpointer data);
/* A `find` that fills in `hit`. */
void pv_scene_lookup_find_hit (gpointer data);
