#include "timeline/pv-painting.h"

#define MIN_BAR_WIDTH 3
#define MIN_LABEL_WIDTH 22
#define LABEL_PADDING 4

typedef struct
{
  const PvPainting *painting;
  const PvSpanStyle *style;
  PvColor *columns; /* the plot's width for each visible row */
  guint32 first_row;
  guint32 end_row;
  int y; /* of the first visible row */
  int row_height;
  struct Claim *claims; /* for each visible row */
  PvColor *front;       /* like `columns`, for narrow spans that stand out; or NULL */
  gboolean is_summary;
} Raster;

/* The last column that a row has reached, and the longest span in it. */
typedef struct Claim
{
  gint64 duration_ns;
  int column;
} Claim;

static void
add_bar (const Raster *self, guint32 row, PvBar bar)
{
  const PvPainting *painting = self->painting;

  bar.box.x += painting->plot.x;
  bar.box.y = self->y + (int) (row - self->first_row) * self->row_height;
  bar.box.height = self->row_height - painting->canvas->scale;
  g_array_append_val (painting->painter->bars, bar);
}

static void
bring_to_front (const Raster *self, guint32 row, int column, guint32 key)
{
  const PvPainting *painting = self->painting;
  PvColor *front = self->front + (gsize) (row - self->first_row) * painting->plot.width;

  if (!self->style->stands_out (painting, key))
    return;
  for (int x = column; x < MIN (column + 2 * painting->canvas->scale, painting->plot.width); x++)
    front[x] = self->style->get_color (painting, key);
}

static void
rasterize_row (const Raster *self, const PvRows *rows, guint32 row)
{
  const PvPainting *painting = self->painting;
  const PvRange view = painting->viewport.range;
  const int width = painting->plot.width;
  const int scale = painting->canvas->scale;
  const double pixels_per_ns = width / (double) (view.end_ns - view.start_ns);
  const guint32 end_entry = rows->first[row + 1];
  PvColor *columns = self->columns + (gsize) (row - self->first_row) * width;
  Claim claim = self->claims[row - self->first_row];

  for (guint32 i = pv_rows_seek (rows, row, view.start_ns);
       i < end_entry && rows->start_ns[i] < view.end_ns; i++)
    {
      gint64 start_ns = rows->start_ns[i] - view.start_ns;
      gint64 duration_ns = pv_rows_get_duration (rows, i);
      double right_x = (double) (rows->start_ns[i] + duration_ns - view.start_ns) * pixels_per_ns;
      int left = MIN ((int) ((double) MAX (start_ns, 0) * pixels_per_ns), width - 1);
      int right = (int) CLAMP (right_x, 0, width);
      PvColor color;

      if (start_ns < 0 && right_x <= 0)
        continue;
      if (G_UNLIKELY (self->front != NULL) && right - left < MIN_BAR_WIDTH * scale)
        bring_to_front (self, row, left, pv_rows_get_key (rows, i));
      if (right <= left + 1 && left == claim.column && duration_ns <= claim.duration_ns)
        continue;

      color = self->style->get_color (painting, pv_rows_get_key (rows, i));
      if (right - left >= MIN_BAR_WIDTH * scale)
        {
          /* A line of background keeps neighbours of one colour apart. */
          right -= right < width ? scale : 0;
          add_bar (self, row,
                   (PvBar){ { .x = left, .width = right - left },
                            color,
                            pv_rows_get_key (rows, i),
                            pv_rows_is_unclosed (rows, i) });
        }
      if (color == PV_COLOR_NONE)
        continue;

      right = MAX (right, left + 1);
      for (int x = left; x < right; x++)
        columns[x] = color;
      claim = (Claim){ duration_ns, right - 1 };
    }
  self->claims[row - self->first_row] = claim;
}

static void
rasterize (const PvRows *rows, gpointer data)
{
  Raster *self = data;

  self->is_summary |= rows->shift > 0;
  for (guint32 row = self->first_row; row < MIN (self->end_row, rows->n_rows); row++)
    rasterize_row (self, rows, row);
}

static void
add_sighting (guint32 row, gint64 start_ns, guint32 site, gpointer data)
{
  const Raster *self = data;

  bring_to_front (self, row, (int) pv_viewport_time_to_x (&self->painting->viewport, start_ns),
                  site);
}

static void
add_sightings (Raster *self, guint32 track)
{
  const PvPainting *painting = self->painting;
  PvSightings *sightings = self->style->sightings;
  PvRowsRequest request = { track, painting->viewport.range,
                            pv_viewport_measure (&painting->viewport, 1) };

  pv_sightings_follow (sightings, painting->scene->snapshot, track,
                       painting->missing != NULL ? PV_READ_CACHED : PV_READ_BLOCKING);
  painting->painter->cache->is_waiting |= pv_sightings_is_busy (sightings);
  for (guint32 row = self->first_row; row < self->end_row; row++)
    pv_sightings_visit (sightings, request, row, add_sighting, self);
}

/* An open span ends in stripes, because where it ends is not known. */
static void
mark_unclosed (const PvPainting *painting, const PvBar *bar)
{
  PvCanvas *canvas = painting->canvas;
  PvBox tail = bar->box;

  tail.width = MIN (tail.width, 36 * canvas->scale);
  tail.x += bar->box.width - tail.width;
  pv_canvas_tint (canvas, tail, canvas->palette->background, 150);
  pv_canvas_hatch (canvas, tail, bar->color);
}

/* What stands out takes the lower part of a column, and leaves the rest to the longest span. */
static void
fill_rows (const Raster *self)
{
  PvCanvas *canvas = self->painting->canvas;
  PvBox plot = self->painting->plot;

  for (guint32 i = 0; i < self->end_row - self->first_row; i++)
    {
      PvBox box = { plot.x, self->y + (int) i * self->row_height, plot.width,
                    self->row_height - canvas->scale };
      int upper = box.height / 3;

      pv_canvas_fill_columns (canvas, box, self->columns + (gsize) i * plot.width);
      if (self->front != NULL)
        pv_canvas_fill_columns (canvas,
                                (PvBox){ box.x, box.y + upper, box.width, box.height - upper },
                                self->front + (gsize) i * plot.width);
    }
}

void
pv_paint_spans (const PvPainting *painting, const PvLane *lane, const PvSpanStyle *style)
{
  PvPainter *painter = painting->painter;
  PvBox plot = painting->plot;
  int scale = painting->canvas->scale;
  int row_height = lane->row_height * scale;
  int top = pv_painting_place_y (painting, lane->y);
  int first_row = MAX (plot.y - top, 0) / row_height;
  int end_row =
      MIN ((plot.y + plot.height - top + row_height - 1) / row_height, (int) lane->n_rows);
  int n_rows = end_row - first_row;
  g_autofree Claim *claims = NULL;
  Raster raster;

  if (n_rows <= 0)
    return;

  claims = g_new (Claim, n_rows);
  for (int i = 0; i < n_rows; i++)
    claims[i] = (Claim){ .column = -1 };
  g_array_set_size (painter->bars, 0);
  g_array_set_size (painter->columns, 0);
  g_array_set_size (painter->columns, n_rows * plot.width * (style->stands_out != NULL ? 2 : 1));
  raster = (Raster){ painting,   style,   (PvColor *) painter->columns->data,
                     first_row,  end_row, top + first_row * row_height,
                     row_height, claims,  NULL,
                     FALSE };
  if (style->stands_out != NULL)
    raster.front = raster.columns + (gsize) n_rows * plot.width;
  pv_painting_visit_view (painting, lane->track, rasterize, &raster);
  if (raster.is_summary && style->sightings != NULL)
    add_sightings (&raster, lane->track);
  fill_rows (&raster);
  if (style->shade != NULL && painter->bars->len > 0)
    style->shade (painting, lane, painter->bars);

  for (guint i = 0; i < painter->bars->len; i++)
    {
      const PvBar *bar = &g_array_index (painter->bars, PvBar, i);

      if (bar->unclosed)
        mark_unclosed (painting, bar);
      style->decorate (painting, bar);
    }
}

gboolean
pv_bar_fits_label (const PvBar *self, const PvPainting *painting)
{
  return self->box.width >= MIN_LABEL_WIDTH * painting->canvas->scale;
}

void
pv_paint_bar_label (const PvPainting *painting, const PvBar *bar, const char *text, PvColor ink)
{
  int scale = painting->canvas->scale;
  PvBox box = bar->box;

  if (!pv_bar_fits_label (bar, painting))
    return;

  box.x += LABEL_PADDING * scale;
  box.width -= (LABEL_PADDING + 1) * scale;
  pv_canvas_draw_text (painting->canvas, box, text, PV_TEXT_SMALL, PV_ALIGN_START, ink);
}
