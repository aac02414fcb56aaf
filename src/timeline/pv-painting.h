/* One painting in progress, as the parts of the painter share it. Positions are device pixels. */
#pragma once

#include "timeline/pv-painter.h"

struct PvPainter
{
  PvSnapshot *snapshot;
  const PvPalette *palette;
  GArray *site_colors; /* PV_COLOR_NONE until first needed */
  GArray *columns;     /* scratch space of pv_paint_spans() */
  GArray *bars;
  PvFrameIndex *frames;
};

typedef struct
{
  PvPainter *painter;
  PvCanvas *canvas;
  const PvScene *scene;
  GArray *missing;
  PvViewport viewport;
  PvBox plot; /* right of the gutter and under the header */
} PvPainting;

/* Limited to just outside the plot. */
int pv_painting_time_to_x (const PvPainting *self, gint64 time_ns);
/* From a position in the layout. */
int pv_painting_place_y (const PvPainting *self, int layout_y);
/* At least a pixel wide. */
PvBox pv_painting_place_range (const PvPainting *self, PvRange range, int y, int height);

/* A span that is wide enough to be seen as itself. */
typedef struct
{
  PvBox box; /* its part in view */
  PvColor color;
  guint32 key;
  gboolean unclosed;
} PvBar;

typedef struct
{
  /* On the hot path. A span with PV_COLOR_NONE is only decorated, and hides no other. */
  PvColor (*get_color) (const PvPainting *painting, guint32 key);
  /* Adds labels and patterns. */
  void (*decorate) (const PvPainting *painting, const PvBar *bar);
} PvSpanStyle;

/* The visible rows of a lane. A column shared by several spans takes the longest one's colour. */
void pv_paint_spans (const PvPainting *painting, const PvLane *lane, const PvSpanStyle *style);
/* Does nothing when BAR is too narrow to read. */
void pv_paint_bar_label (const PvPainting *painting, const PvBar *bar, const char *text,
                         PvColor ink);
gboolean pv_bar_fits_label (const PvBar *self, const PvPainting *painting);

/* The ruler and the frames' row. */
void pv_paint_header (const PvPainting *painting);
/* Frame boundaries, or else the ruler's ticks, as lines behind the lanes. */
void pv_paint_grid (const PvPainting *painting);
/* What crosses lanes: migrations and flows. Call it after the lanes, clipped to the plot. */
void pv_paint_overlays (const PvPainting *painting);
