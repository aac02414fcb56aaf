/* Chooses and names the ruler's ticks. Offsets are from the capture's start. */
#pragma once

#include "timeline/pv-viewport.h"

typedef struct
{
  gint64 step_ns;
  gint64 first_ns; /* the offset of the last tick at or before the view's start; never negative */
  guint n_ticks;   /* from that one to the view's end */
  guint n_parts;   /* that a step divides into, for the minor ticks */
} PvTicks;

/* The finest round step that leaves MIN_SPACING pixels between ticks. */
PvTicks pv_ruler_choose_ticks (const PvViewport *viewport, gint64 origin_ns, double min_spacing);

/* Only the finest part of the offset, so that labels are short at any zoom: "345 ms" for
 * 12.345 s, and "200 µs" for 12.3452 s. */
char *pv_ruler_dup_tick_label (gint64 offset_ns);
/* What the label of the first tick leaves out, such as "12.345 s +"; NULL if nothing. */
char *pv_ruler_dup_base_label (const PvTicks *ticks);
/* An offset as "1:02:12.345", or "12.345 s" in the first minute, down to PRECISION_NS. */
char *pv_ruler_dup_clock (gint64 offset_ns, gint64 precision_ns);
