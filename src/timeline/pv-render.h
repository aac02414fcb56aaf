/* The timeline with its frame strip, as a picture. It may read the disk, on any thread. */
#pragma once

#include "model/pv-snapshot.h"

#define PV_RENDER_MIN_WIDTH 320
#define PV_RENDER_MIN_HEIGHT 160
#define PV_RENDER_MAX_SIZE 16384

typedef enum
{
  PV_RENDER_PNG,
  PV_RENDER_SVG,
} PvRenderFormat;

typedef struct
{
  PvRenderFormat format;
  int width;
  int height;             /* 0 for as much as the lanes need, up to PV_RENDER_MAX_SIZE */
  PvRange range;          /* cut to the capture, so PV_RANGE_ALL shows all of it */
  const guint32 *threads; /* the threads to show, or NULL for all */
  guint32 n_threads;
  gboolean dark;
} PvRenderOptions;

/* The contents of the file. A size outside the limits is G_IO_ERROR_INVALID_ARGUMENT. */
GBytes *pv_render (PvSnapshot *snapshot, const PvRenderOptions *options, GError **error);
