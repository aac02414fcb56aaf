/* Hills, and the cheapest way from anywhere to one goal. Any thread may read it. */
#pragma once

#include "pv-vector.h"

typedef struct PvTerrain PvTerrain;

/* NULL when memory runs out. Free it with free(). */
PvTerrain *pv_terrain_new (uint16_t seed[3]);

/* Searches the whole map at once, which takes longer than a frame: the demo's hitch. */
void pv_terrain_plan_routes (PvTerrain *self, PvVector goal);

/* From 0 to 1. */
float pv_terrain_get_height (const PvTerrain *self, PvVector point);
PvVector pv_terrain_get_route (const PvTerrain *self, PvVector point);
