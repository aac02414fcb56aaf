/* A grey picture of the flock from above, drawn in memory. */
#pragma once

#include "pv-flock.h"

#define PV_PICTURE_SIDE 256

typedef struct
{
  uint8_t pixels[PV_PICTURE_SIDE][PV_PICTURE_SIDE];
} PvPicture;

void pv_picture_render (PvPicture *self, const PvFlock *flock, PvJobPool *pool);
/* Equal pictures give equal sums. */
uint32_t pv_picture_checksum (const PvPicture *self);
