#include "pv-terrain.h"

#include <profviewer.h>
#include <string.h>

#define SIDE 576
#define N_CELLS (SIDE * SIDE)
#define N_HILLS 24
#define HILL_RADIUS 70.0F

struct PvTerrain
{
  float height[N_CELLS];
  uint32_t cost[N_CELLS]; /* to the goal; 0 until the search gets there */
  PvVector route[N_CELLS];
  uint64_t queue[N_CELLS]; /* a binary heap of cost << 32 | cell */
  uint32_t n_queued;
};

static uint32_t
find_cell (PvVector point)
{
  return pv_world_find_cell (point.y, SIDE) * SIDE + pv_world_find_cell (point.x, SIDE);
}

static void
raise_hill (PvTerrain *self, PvVector top)
{
  for (uint32_t y = 0; y < SIDE; y++)
    for (uint32_t x = 0; x < SIDE; x++)
      {
        PvVector offset =
            pv_vector_advance (top, (PvVector){ (float) x, (float) y }, -PV_WORLD_SIZE / SIDE);
        float height = 1 - pv_vector_square (offset) / (HILL_RADIUS * HILL_RADIUS);

        if (height > self->height[y * SIDE + x])
          self->height[y * SIDE + x] = height;
      }
}

PvTerrain *
pv_terrain_new (uint16_t seed[3])
{
  PvTerrain *self = calloc (1, sizeof *self);

  for (uint32_t i = 0; self != NULL && i < N_HILLS; i++)
    raise_hill (self, pv_world_pick_point (seed));
  return self;
}

/* The cost of a step depends only on the cell entered, so the first visit is the cheapest. */
static void
visit_cell (PvTerrain *self, uint32_t cell, uint32_t cost_so_far)
{
  uint32_t slot = self->n_queued;
  uint64_t entry;

  if (self->cost[cell] != 0)
    return;

  self->cost[cell] = cost_so_far + 10 + (uint32_t) (200 * self->height[cell]);
  entry = (uint64_t) self->cost[cell] << 32 | cell;
  for (; slot > 0 && self->queue[(slot - 1) / 2] > entry; slot = (slot - 1) / 2)
    self->queue[slot] = self->queue[(slot - 1) / 2];
  self->queue[slot] = entry;
  self->n_queued++;
}

static uint32_t
take_cheapest_cell (PvTerrain *self)
{
  uint32_t cell = (uint32_t) self->queue[0];
  uint64_t last = self->queue[--self->n_queued];
  uint32_t slot = 0;

  for (uint32_t child = 1; child < self->n_queued; child = 2 * slot + 1)
    {
      if (child + 1 < self->n_queued && self->queue[child + 1] < self->queue[child])
        child++;
      if (self->queue[child] >= last)
        break;
      self->queue[slot] = self->queue[child];
      slot = child;
    }

  self->queue[slot] = last;
  return cell;
}

static void
search_map (PvTerrain *self, PvVector goal)
{
  PV_ZONE_IN ("Navigation", "Search map");

  memset (self->cost, 0, sizeof self->cost);
  visit_cell (self, find_cell (goal), 0);

  while (self->n_queued > 0)
    {
      uint32_t cell = take_cheapest_cell (self);

      if (cell % SIDE > 0)
        visit_cell (self, cell - 1, self->cost[cell]);
      if (cell % SIDE < SIDE - 1)
        visit_cell (self, cell + 1, self->cost[cell]);
      if (cell >= SIDE)
        visit_cell (self, cell - SIDE, self->cost[cell]);
      if (cell < N_CELLS - SIDE)
        visit_cell (self, cell + SIDE, self->cost[cell]);
    }
}

static void
trace_routes (PvTerrain *self)
{
  PV_ZONE_IN ("Navigation", "Trace routes");

  for (uint32_t cell = SIDE; cell < N_CELLS - SIDE; cell++)
    {
      PvVector downhill = { (float) self->cost[cell - 1] - (float) self->cost[cell + 1],
                            (float) self->cost[cell - SIDE] - (float) self->cost[cell + SIDE] };

      self->route[cell] = pv_vector_advance ((PvVector){ 0, 0 }, downhill,
                                             1 / sqrtf (pv_vector_square (downhill) + 1));
    }
}

void
pv_terrain_plan_routes (PvTerrain *self, PvVector goal)
{
  PV_ZONE_IN ("Navigation", "Plan routes");

  search_map (self, goal);
  trace_routes (self);
}

float
pv_terrain_get_height (const PvTerrain *self, PvVector point)
{
  return self->height[find_cell (point)];
}

PvVector
pv_terrain_get_route (const PvTerrain *self, PvVector point)
{
  return self->route[find_cell (point)];
}
