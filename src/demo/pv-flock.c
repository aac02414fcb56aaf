#include "pv-flock.h"

#include <profviewer.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#define GRID_SIDE 64
#define N_GRID_CELLS (GRID_SIDE * GRID_SIDE)
#define SIGHT (PV_WORLD_SIZE / GRID_SIDE)
#define MAX_NEIGHBOURS 24
#define RAY_STEPS 8
#define MAX_SPEED 150.0F
#define GOAL_RADIUS 110.0F
#define MIN_GOAL_DISTANCE 450.0F

struct PvFlock
{
  PvTerrain *terrain;
  PvBird *birds;
  PvBird *sorted; /* by grid cell */
  PvVector *forces;
  uint32_t cell_starts[N_GRID_CELLS + 1];
  uint32_t n_birds;
  uint32_t n_rays;
  uint32_t n_goals;
  atomic_uint n_neighbours;
  PvVector goal;
  uint16_t seed[3];
};

static void
choose_goal (PvFlock *self)
{
  PvVector previous = self->goal;

  while (pv_vector_square (pv_vector_advance (self->goal, previous, -1))
         < MIN_GOAL_DISTANCE * MIN_GOAL_DISTANCE)
    self->goal = pv_world_pick_point (self->seed);

  pv_terrain_plan_routes (self->terrain, self->goal);
}

PvFlock *
pv_flock_new (uint32_t n_birds, uint32_t n_rays)
{
  PvFlock *self = calloc (1, sizeof *self);

  if (self == NULL)
    return NULL;

  self->n_birds = n_birds;
  self->n_rays = n_rays;
  self->terrain = pv_terrain_new (self->seed);
  self->birds = calloc (n_birds, sizeof *self->birds);
  self->sorted = calloc (n_birds, sizeof *self->sorted);
  self->forces = calloc (n_birds, sizeof *self->forces);
  if (self->terrain == NULL || self->birds == NULL || self->sorted == NULL || self->forces == NULL)
    {
      pv_flock_free (self);
      return NULL;
    }

  for (uint32_t i = 0; i < n_birds; i++)
    self->birds[i].position = pv_world_pick_point (self->seed);
  choose_goal (self);
  return self;
}

void
pv_flock_free (PvFlock *self)
{
  if (self == NULL)
    return;

  free (self->terrain);
  free (self->birds);
  free (self->sorted);
  free (self->forces);
  free (self);
}

static uint32_t
find_grid_cell (PvVector point)
{
  return pv_world_find_cell (point.y, GRID_SIDE) * GRID_SIDE
         + pv_world_find_cell (point.x, GRID_SIDE);
}

/* A counting sort, which leaves each cell's birds side by side. */
static void
build_grid (PvFlock *self)
{
  PV_ZONE_IN ("Simulation", "Build grid");

  memset (self->cell_starts, 0, sizeof self->cell_starts);
  for (uint32_t i = 0; i < self->n_birds; i++)
    self->cell_starts[find_grid_cell (self->birds[i].position)]++;
  for (uint32_t cell = 1; cell <= N_GRID_CELLS; cell++)
    self->cell_starts[cell] += self->cell_starts[cell - 1];
  for (uint32_t i = self->n_birds; i-- > 0;)
    self->sorted[--self->cell_starts[find_grid_cell (self->birds[i].position)]] = self->birds[i];
}

/* Adds the pull of the birds from FIRST up to END, and counts those in sight. */
static void
watch_birds (const PvBird *bird, const PvBird *first, const PvBird *end, PvVector *pull,
             uint32_t *n_seen)
{
  for (const PvBird *other = first; other < end && *n_seen < MAX_NEIGHBOURS; other++)
    {
      PvVector offset = pv_vector_advance (other->position, bird->position, -1);
      float square = pv_vector_square (offset);

      if (other == bird || square > SIGHT * SIGHT)
        continue;

      /* Cohesion from afar, separation up close, and alignment. */
      *pull = pv_vector_advance (*pull, offset, 2 - 900 / (square + 1));
      *pull = pv_vector_advance (*pull, pv_vector_advance (other->velocity, bird->velocity, -1), 2);
      ++*n_seen;
    }
}

static void
follow_neighbours (PvFlock *self, uint32_t first, uint32_t end)
{
  PV_ZONE_IN ("Simulation", "Follow neighbours");
  uint32_t n_neighbours = 0;

  for (uint32_t i = first; i < end; i++)
    {
      const PvBird *bird = &self->sorted[i];
      PvVector at = bird->position;
      int32_t left = pv_world_find_cell (at.x - SIGHT, GRID_SIDE);
      int32_t right = pv_world_find_cell (at.x + SIGHT, GRID_SIDE);
      int32_t bottom = pv_world_find_cell (at.y + SIGHT, GRID_SIDE);
      PvVector pull = { 0, 0 };
      uint32_t n_seen = 0;

      for (int32_t row = pv_world_find_cell (at.y - SIGHT, GRID_SIDE); row <= bottom; row++)
        watch_birds (bird, self->sorted + self->cell_starts[row * GRID_SIDE + left],
                     self->sorted + self->cell_starts[row * GRID_SIDE + right + 1], &pull, &n_seen);

      self->forces[i] = pv_vector_advance ((PvVector){ 0, 0 }, pull, 1 / (float) (n_seen + 1));
      n_neighbours += n_seen;
    }

  self->n_neighbours += n_neighbours;
}

static void
avoid_hills (PvFlock *self, uint32_t first, uint32_t end)
{
  PV_ZONE_IN ("Simulation", "Avoid hills");

  for (uint32_t ray = 0; ray < self->n_rays; ray++)
    {
      float angle = 2 * (float) M_PI * (float) ray / (float) self->n_rays;
      PvVector direction = { cosf (angle), sinf (angle) };

      for (uint32_t i = first; i < end; i++)
        {
          float danger = 0;

          for (uint32_t step = 1; step <= RAY_STEPS; step++)
            danger += pv_terrain_get_height (
                self->terrain,
                pv_vector_advance (self->sorted[i].position, direction, 4 * (float) step));

          self->forces[i] =
              pv_vector_advance (self->forces[i], direction, -60 * danger / (float) self->n_rays);
        }
    }
}

static void
steer_birds (void *data, uint32_t first, uint32_t end)
{
  PV_ZONE_IN ("Simulation", "Steer");

  follow_neighbours (data, first, end);
  avoid_hills (data, first, end);
}

static void
move_birds (PvFlock *self, float seconds)
{
  PV_ZONE_IN ("Simulation", "Move");

  for (uint32_t i = 0; i < self->n_birds; i++)
    {
      PvBird bird = self->sorted[i];
      PvVector route = pv_terrain_get_route (self->terrain, bird.position);
      float speed;

      bird.velocity = pv_vector_advance (bird.velocity,
                                         pv_vector_advance (self->forces[i], route, 300), seconds);
      speed = sqrtf (pv_vector_square (bird.velocity));
      if (speed > MAX_SPEED)
        bird.velocity = pv_vector_advance (bird.velocity, bird.velocity, MAX_SPEED / speed - 1);

      bird.position = pv_vector_advance (bird.position, bird.velocity, seconds);
      bird.position.x = fminf (fmaxf (bird.position.x, SIGHT), PV_WORLD_SIZE - SIGHT);
      bird.position.y = fminf (fmaxf (bird.position.y, SIGHT), PV_WORLD_SIZE - SIGHT);
      self->birds[i] = bird;
    }
}

static void
check_goal (PvFlock *self)
{
  PV_ZONE_IN ("Simulation", "Check goal");
  uint32_t n_arrived = 0;
  char message[80];

  for (uint32_t i = 0; i < self->n_birds; i++)
    n_arrived += pv_vector_square (pv_vector_advance (self->birds[i].position, self->goal, -1))
                 < GOAL_RADIUS * GOAL_RADIUS;

  PV_ZONE_VALUE (n_arrived);
  PV_COUNTER ("Birds at goal", n_arrived);
  if (n_arrived <= self->n_birds / 4)
    return;

  snprintf (message, sizeof message, "Goal %u reached by %u birds; planning new routes",
            ++self->n_goals, n_arrived);
  PV_MESSAGE (message);
  choose_goal (self);
}

void
pv_flock_update (PvFlock *self, PvJobPool *pool, float seconds)
{
  PV_ZONE_IN ("Simulation", "Update");

  build_grid (self);

  self->n_neighbours = 0;
  {
    PV_ZONE_IN ("Simulation", "Flock");

    pv_job_pool_run (pool, steer_birds, self, self->n_birds);
  }
  PV_COUNTER ("Neighbours per bird", (double) self->n_neighbours / self->n_birds);

  move_birds (self, seconds);
  check_goal (self);
}

const PvBird *
pv_flock_get_birds (const PvFlock *self, uint32_t *n_birds)
{
  *n_birds = self->n_birds;
  return self->birds;
}

const PvTerrain *
pv_flock_get_terrain (const PvFlock *self)
{
  return self->terrain;
}
