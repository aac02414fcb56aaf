/* Birds that keep together, keep apart and fly around hills to one goal after another. The same
 * settings give the same flight, whatever the number of workers. */
#pragma once

#include "pv-job-pool.h"
#include "pv-terrain.h"

typedef struct
{
  PvVector position;
  PvVector velocity;
} PvBird;

typedef struct PvFlock PvFlock;

/* Each bird casts N_RAYS to find hills. NULL when memory runs out. */
PvFlock *pv_flock_new (uint32_t n_birds, uint32_t n_rays);
void pv_flock_free (PvFlock *self);

void pv_flock_update (PvFlock *self, PvJobPool *pool, float seconds);

const PvBird *pv_flock_get_birds (const PvFlock *self, uint32_t *n_birds);
const PvTerrain *pv_flock_get_terrain (const PvFlock *self);
