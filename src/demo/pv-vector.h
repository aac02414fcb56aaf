/* Points of a square world whose edges are PV_WORLD_SIZE long, and repeatable random ones. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#define PV_WORLD_SIZE 1024.0F

typedef struct
{
  float x;
  float y;
} PvVector;

/* BASE + STEP * SCALE. */
static inline PvVector
pv_vector_advance (PvVector base, PvVector step, float scale)
{
  return (PvVector){ base.x + step.x * scale, base.y + step.y * scale };
}

static inline float
pv_vector_square (PvVector vector)
{
  return vector.x * vector.x + vector.y * vector.y;
}

/* Where COORDINATE falls when the world is cut in N_CELLS. Outside it, the nearest cell. */
static inline int32_t
pv_world_find_cell (float coordinate, int32_t n_cells)
{
  int32_t cell = (int32_t) (coordinate * ((float) n_cells / PV_WORLD_SIZE));

  return cell < 0 ? 0 : cell >= n_cells ? n_cells - 1 : cell;
}

static inline PvVector
pv_world_pick_point (uint16_t seed[3])
{
  PvVector point;

  point.x = (float) (0.05 + 0.9 * erand48 (seed)) * PV_WORLD_SIZE;
  point.y = (float) (0.05 + 0.9 * erand48 (seed)) * PV_WORLD_SIZE;
  return point;
}
