#include "pv-picture.h"

#include <profviewer.h>

#define PIXEL_SIZE (PV_WORLD_SIZE / PV_PICTURE_SIDE)
#define TRAIL_POINTS 3

typedef struct
{
  PvPicture *picture;
  const PvFlock *flock;
} Scene;

static void
shade_terrain (const Scene *scene, uint32_t first_row, uint32_t end_row)
{
  PV_ZONE_IN ("Rendering", "Shade terrain");
  const PvTerrain *terrain = pv_flock_get_terrain (scene->flock);

  for (uint32_t y = first_row; y < end_row; y++)
    for (uint32_t x = 0; x < PV_PICTURE_SIDE; x++)
      {
        PvVector point = { (float) x * PIXEL_SIZE, (float) y * PIXEL_SIZE };

        scene->picture->pixels[y][x] = (uint8_t) (128 * pv_terrain_get_height (terrain, point));
      }
}

static void
draw_birds (const Scene *scene, uint32_t first_row, uint32_t end_row)
{
  PV_ZONE_IN ("Rendering", "Draw birds");
  uint32_t n_birds;
  const PvBird *birds = pv_flock_get_birds (scene->flock, &n_birds);

  for (uint32_t i = 0; i < n_birds; i++)
    for (uint32_t age = 0; age < TRAIL_POINTS; age++)
      {
        PvVector point =
            pv_vector_advance (birds[i].position, birds[i].velocity, -0.03F * (float) age);
        uint32_t y = pv_world_find_cell (point.y, PV_PICTURE_SIDE);

        if (y >= first_row && y < end_row)
          scene->picture->pixels[y][pv_world_find_cell (point.x, PV_PICTURE_SIDE)] = 255 - 40 * age;
      }
}

static void
draw_band (void *scene, uint32_t first_row, uint32_t end_row)
{
  PV_ZONE_IN ("Rendering", "Draw band");

  shade_terrain (scene, first_row, end_row);
  draw_birds (scene, first_row, end_row);
}

void
pv_picture_render (PvPicture *self, const PvFlock *flock, PvJobPool *pool)
{
  PV_ZONE_DESCRIBED ("Rendering", "Render", "Draws the picture in bands, which the workers share");
  Scene scene = { self, flock };

  pv_job_pool_run (pool, draw_band, &scene, PV_PICTURE_SIDE);
}

uint32_t
pv_picture_checksum (const PvPicture *self)
{
  uint32_t sum = 0;

  for (uint32_t y = 0; y < PV_PICTURE_SIDE; y++)
    for (uint32_t x = 0; x < PV_PICTURE_SIDE; x++)
      sum = sum * 31 + self->pixels[y][x];
  return sum;
}
