/* The builder's parts: pv-builder.c (spans, sealing, publishing), pv-builder-records.c (the
 * catalog), pv-builder-frames.c and pv-builder-runs.c. */
#pragma once

#include "model/pv-builder.h"
#include "model/pv-catalog.h"
#include "model/pv-track-writer.h"

struct PvBuilder
{
  PvStore *store;
  PvCatalog catalog;
  GPtrArray *writers; /* PvTrackWriter, by track */
  GHashTable *ids;    /* of everything that is interned */
  GError *error;
  guint32 chunk_events;
  PvRange covered; /* empty, with its start after its end, until there is a time */

  gboolean has_frame_marks;
  guint32 frame_zone_track; /* or PV_NONE */

  GArray *pending_runs;
};

static inline gint64
pv_clamp_time (gint64 time_ns)
{
  return CLAMP (time_ns, -PV_MAX_TIME_NS, PV_MAX_TIME_NS);
}

GHashTable *pv_builder_new_id_table (void);
/* Sets the error that pv_builder_check() gives, unless there is one. */
void pv_builder_refuse (PvBuilder *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Makes SPAN, an outermost zone that has just ended, a frame if its name says so. */
void pv_builder_consider_frame (PvBuilder *self, const PvTrackWriter *writer,
                                const PvOpenSpan *span);
