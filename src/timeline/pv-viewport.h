/* Maps time to pixels. Only differences of times become doubles, so a view of a few nanoseconds
 * is exact on a clock that counts from 1970. */
#pragma once

#include "model/pv-types.h"

#define PV_VIEWPORT_MIN_SPAN_NS 16

typedef struct
{
  PvRange range; /* not empty, and within PV_MAX_TIME_NS */
  double width;  /* more than 0 */
} PvViewport;

static inline gint64
pv_viewport_get_span (const PvViewport *self)
{
  return self->range.end_ns - self->range.start_ns;
}

/* May be far outside the width. */
static inline double
pv_viewport_time_to_x (const PvViewport *self, gint64 time_ns)
{
  return (double) (time_ns - self->range.start_ns) * self->width
         / (double) pv_viewport_get_span (self);
}

/* The nanosecond that covers X. */
gint64 pv_viewport_x_to_time (const PvViewport *self, double x);
/* The whole nanoseconds in that many pixels. */
gint64 pv_viewport_measure (const PvViewport *self, double pixels);

/* Each of these returns a range that a viewport can show. Those that take the CAPTURE's range
 * keep within it and a small margin. */

/* A FACTOR below 1 zooms in. The time at X stays there. */
PvRange pv_viewport_zoom (const PvViewport *self, double x, double factor, PvRange capture);
/* Positive PIXELS bring later times into view. */
PvRange pv_viewport_pan (const PvViewport *self, double pixels, PvRange capture);
/* The smallest move that shows TARGET, or some of it when it is longer than the view. */
PvRange pv_viewport_reveal (const PvViewport *self, PvRange target);
/* TARGET with MARGIN, a fraction of its length, on each side. */
PvRange pv_viewport_fit (PvRange target, double margin);
