#include "timeline/pv-viewport.h"

#include <math.h>

#define MAX_SPAN_NS (2 * PV_MAX_TIME_NS)
#define CAPTURE_MARGIN 0.02

/* Holds any sum of times and spans. */
typedef long double Wide;

static gint64
to_time (Wide time_ns)
{
  return (gint64) CLAMP (time_ns, -PV_MAX_TIME_NS, PV_MAX_TIME_NS);
}

static gint64
to_span (Wide span_ns)
{
  return (gint64) CLAMP (span_ns, PV_VIEWPORT_MIN_SPAN_NS, MAX_SPAN_NS);
}

static PvRange
place (Wide start_ns, gint64 span_ns)
{
  gint64 start = MIN (to_time (start_ns), PV_MAX_TIME_NS - span_ns);

  return (PvRange){ start, start + span_ns };
}

/* A view that is already past a limit, as when it follows a capture that has just begun, does not
 * jump: it only goes no further. */
static PvRange
place_within (const PvViewport *self, Wide start_ns, gint64 span_ns, PvRange capture)
{
  Wide margin_ns = ceill ((Wide) span_ns * CAPTURE_MARGIN);
  Wide earliest_ns = MIN (capture.start_ns - margin_ns, self->range.start_ns);
  Wide latest_ns = MAX (capture.end_ns + margin_ns, self->range.end_ns);

  return place (MAX (MIN (start_ns, latest_ns - span_ns), earliest_ns), span_ns);
}

static Wide
pixels_to_ns (const PvViewport *self, double pixels)
{
  return (Wide) pixels * pv_viewport_get_span (self) / self->width;
}

gint64
pv_viewport_x_to_time (const PvViewport *self, double x)
{
  return to_time (self->range.start_ns + floorl (pixels_to_ns (self, x)));
}

gint64
pv_viewport_measure (const PvViewport *self, double pixels)
{
  return to_time (pixels_to_ns (self, pixels));
}

PvRange
pv_viewport_zoom (const PvViewport *self, double x, double factor, PvRange capture)
{
  gint64 old_ns = pv_viewport_get_span (self);
  PvRange all = pv_viewport_fit (capture, CAPTURE_MARGIN);
  Wide wanted_ns = (Wide) old_ns * factor;
  /* Rounding away from the old span lets small steps make progress at a few nanoseconds. */
  gint64 span_ns = to_span (factor < 1 ? floorl (wanted_ns) : ceill (wanted_ns));

  span_ns = MIN (span_ns, MAX (old_ns, all.end_ns - all.start_ns));
  return place_within (self,
                       self->range.start_ns + roundl ((Wide) (old_ns - span_ns) * x / self->width),
                       span_ns, capture);
}

PvRange
pv_viewport_pan (const PvViewport *self, double pixels, PvRange capture)
{
  return place_within (self, self->range.start_ns + roundl (pixels_to_ns (self, pixels)),
                       pv_viewport_get_span (self), capture);
}

PvRange
pv_viewport_reveal (const PvViewport *self, PvRange target)
{
  gint64 span_ns = pv_viewport_get_span (self);
  gint64 length_ns = target.end_ns - target.start_ns;
  gint64 margin_ns = length_ns < span_ns ? MIN (span_ns / 16, (span_ns - length_ns) / 2) : 0;
  gboolean before = target.start_ns < self->range.start_ns;
  gboolean after = target.end_ns > self->range.end_ns;

  if (length_ns > span_ns)
    {
      if (target.start_ns < self->range.end_ns && target.end_ns > self->range.start_ns)
        return self->range;
      return place (before ? target.end_ns - span_ns : target.start_ns, span_ns);
    }
  if (before)
    return place ((Wide) target.start_ns - margin_ns, span_ns);
  if (after)
    return place ((Wide) target.end_ns + margin_ns - span_ns, span_ns);
  return self->range;
}

PvRange
pv_viewport_fit (PvRange target, double margin)
{
  Wide length_ns = MAX ((Wide) target.end_ns - target.start_ns, 0);
  gint64 span_ns = to_span (length_ns + 2 * ceill (length_ns * margin));

  return place (target.start_ns - floorl ((span_ns - length_ns) / 2), span_ns);
}
