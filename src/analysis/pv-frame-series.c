#include "analysis/pv-frame-series.h"

#include "analysis/pv-continuation.h"
#include "model/pv-walker.h"

#define BLOCK_SIZE 64

struct PvFrameSeries
{
  PvSnapshot *snapshot;
  guint32 site;
  GArray *times_ns;
  guint32 *block_peaks; /* a frame for each whole block */
};

typedef struct
{
  PvWalker *walker;
  guint32 nesting; /* the open zones that have the name */
} Track;

struct PvFrameSeriesAccumulator
{
  PvSnapshot *snapshot; /* NULL until the first update */
  const char *name;
  PvScope *scope;
  GArray *tracks;
  /* Of the settled frames, which are all but the last: that one may still grow. */
  GArray *times_ns;
  GArray *unsettled; /* PvRange: the parts of zones after the settled frames */
};

/* Shares zones out among the first frames of a snapshot. */
typedef struct
{
  const PvSnapshot *snapshot;
  const char *name;
  GArray *times_ns;
  GArray *later; /* takes what lies after those frames; may be NULL */
  guint32 nesting;
  guint32 frame; /* the last that was added to, which the next zone is likely in */
  PvRange frame_range;
} Tally;

void
pv_frame_series_free (PvFrameSeries *self)
{
  pv_snapshot_unref (self->snapshot);
  g_array_unref (self->times_ns);
  g_free (self->block_peaks);
  g_free (self);
}

const PvSite *
pv_frame_series_get_site (const PvFrameSeries *self)
{
  return pv_snapshot_get_site (self->snapshot, self->site);
}

guint32
pv_frame_series_get_n_frames (const PvFrameSeries *self)
{
  return self->times_ns->len;
}

gint64
pv_frame_series_get_ns (const PvFrameSeries *self, guint32 frame)
{
  return g_array_index (self->times_ns, gint64, frame);
}

guint32
pv_frame_series_find_peak (const PvFrameSeries *self, guint32 first, guint32 end)
{
  guint32 peak = first;

  end = MIN (end, self->times_ns->len);
  if (first >= end)
    return PV_NONE;

  for (guint32 frame = first; frame < end;)
    {
      gboolean is_block = frame % BLOCK_SIZE == 0 && end - frame >= BLOCK_SIZE;
      guint32 candidate = is_block ? self->block_peaks[frame / BLOCK_SIZE] : frame;

      if (pv_frame_series_get_ns (self, candidate) > pv_frame_series_get_ns (self, peak))
        peak = candidate;
      frame += is_block ? BLOCK_SIZE : 1;
    }
  return peak;
}

static void
index_peaks (PvFrameSeries *self)
{
  guint32 n_blocks = self->times_ns->len / BLOCK_SIZE;

  self->block_peaks = g_new (guint32, n_blocks);
  for (guint32 block = 0; block < n_blocks; block++)
    {
      guint32 peak = block * BLOCK_SIZE;

      for (guint32 frame = peak + 1; frame < (block + 1) * BLOCK_SIZE; frame++)
        if (pv_frame_series_get_ns (self, frame) > pv_frame_series_get_ns (self, peak))
          peak = frame;
      self->block_peaks[block] = peak;
    }
}

static void
share_out (Tally *tally, PvRange zone)
{
  guint32 n_frames = tally->times_ns->len;

  if (n_frames > 0)
    zone.start_ns = MAX (zone.start_ns, pv_snapshot_get_frame (tally->snapshot, 0).start_ns);

  while (n_frames > 0 && zone.start_ns < zone.end_ns)
    {
      gint64 *time_ns;
      gint64 end_ns;

      if (zone.start_ns < tally->frame_range.start_ns || zone.start_ns >= tally->frame_range.end_ns)
        {
          guint32 frame = pv_snapshot_find_frame (tally->snapshot, zone.start_ns);

          if (frame == PV_NONE || frame >= n_frames)
            break;
          tally->frame = frame;
          tally->frame_range = pv_snapshot_get_frame (tally->snapshot, frame);
        }
      time_ns = &g_array_index (tally->times_ns, gint64, tally->frame);
      end_ns = MIN (zone.end_ns, tally->frame_range.end_ns);
      *time_ns = pv_add_saturated (*time_ns, end_ns - zone.start_ns);
      zone.start_ns = end_ns;
    }
  if (zone.start_ns < zone.end_ns && tally->later != NULL)
    g_array_append_val (tally->later, zone);
}

static void
share_out_all (Tally *tally, const GArray *zones)
{
  for (guint i = 0; i < zones->len; i++)
    share_out (tally, g_array_index (zones, PvRange, i));
}

static void
enter_zone (const PvSpan *span, gpointer data)
{
  Tally *tally = data;

  tally->nesting += pv_snapshot_get_site (tally->snapshot, span->key)->name == tally->name;
}

static void
leave_zone (const PvSpan *span, gpointer data)
{
  Tally *tally = data;

  if (tally->nesting > 0 && pv_snapshot_get_site (tally->snapshot, span->key)->name == tally->name
      && --tally->nesting == 0)
    share_out (tally, (PvRange){ span->start_ns, span->end_ns });
}

static const PvSpanVisitor visitor = { enter_zone, leave_zone };

static void
clear_track (gpointer data)
{
  Track *track = data;

  g_clear_pointer (&track->walker, pv_walker_free);
}

PvFrameSeriesAccumulator *
pv_frame_series_accumulator_new (void)
{
  PvFrameSeriesAccumulator *self = g_new0 (PvFrameSeriesAccumulator, 1);

  self->tracks = g_array_new (FALSE, TRUE, sizeof (Track));
  g_array_set_clear_func (self->tracks, clear_track);
  self->times_ns = g_array_new (FALSE, TRUE, sizeof (gint64));
  self->unsettled = g_array_new (FALSE, FALSE, sizeof (PvRange));
  return self;
}

void
pv_frame_series_accumulator_free (PvFrameSeriesAccumulator *self)
{
  g_clear_pointer (&self->snapshot, pv_snapshot_unref);
  g_clear_pointer (&self->scope, pv_scope_free);
  g_array_unref (self->tracks);
  g_array_unref (self->times_ns);
  g_array_unref (self->unsettled);
  g_free (self);
}

/* Another frame marker gives the same capture other frames. */
static gboolean
keeps_settled_frames (const PvFrameSeriesAccumulator *self, const PvSnapshot *snapshot)
{
  if (self->times_ns->len > 0 && pv_snapshot_get_n_frames (snapshot) <= self->times_ns->len)
    return FALSE;

  for (guint32 frame = 0; frame < self->times_ns->len; frame++)
    {
      PvRange known = pv_snapshot_get_frame (self->snapshot, frame);
      PvRange given = pv_snapshot_get_frame (snapshot, frame);

      if (known.start_ns != given.start_ns || known.end_ns != given.end_ns)
        return FALSE;
    }
  return TRUE;
}

static void
prepare (PvFrameSeriesAccumulator *self, PvSnapshot *snapshot, const char *name,
         const PvScope *scope)
{
  if (self->snapshot == NULL || name != self->name || !pv_scope_equal (scope, self->scope)
      || !pv_snapshot_continues (snapshot, self->snapshot)
      || !keeps_settled_frames (self, snapshot))
    {
      g_array_set_size (self->tracks, 0);
      g_array_set_size (self->times_ns, 0);
      g_array_set_size (self->unsettled, 0);
      g_clear_pointer (&self->scope, pv_scope_free);
      self->scope = scope != NULL ? pv_scope_copy (scope) : NULL;
      self->name = name;
    }
  g_clear_pointer (&self->snapshot, pv_snapshot_unref);
  self->snapshot = pv_snapshot_ref (snapshot);
  g_array_set_size (self->tracks, pv_snapshot_get_n_tracks (snapshot));
  g_array_set_size (self->times_ns, MAX (pv_snapshot_get_n_frames (snapshot), 1) - 1);
}

static gboolean
read_new_zones (PvFrameSeriesAccumulator *self, GCancellable *cancellable)
{
  g_autoptr (GArray) waiting = self->unsettled;
  Tally tally = { .snapshot = self->snapshot, .name = self->name, .times_ns = self->times_ns };
  gboolean is_complete = TRUE;

  tally.later = self->unsettled = g_array_new (FALSE, FALSE, sizeof (PvRange));
  share_out_all (&tally, waiting);

  for (guint32 id = 0; id < self->tracks->len && is_complete; id++)
    {
      Track *track = &g_array_index (self->tracks, Track, id);

      if (!pv_scope_has_zones (self->scope, pv_snapshot_get_track (self->snapshot, id)))
        continue;
      if (track->walker == NULL)
        track->walker = pv_walker_new (id, PV_RANGE_ALL);
      tally.nesting = track->nesting;
      is_complete =
          pv_walker_advance (track->walker, self->snapshot, &visitor, &tally, cancellable);
      track->nesting = tally.nesting;
    }
  return is_complete;
}

/* Adds what may yet change, the last frame and the open zones, to a copy. */
static PvFrameSeries *
finish (const PvFrameSeriesAccumulator *self, guint32 site)
{
  PvFrameSeries *series = g_new0 (PvFrameSeries, 1);
  Tally tally = { .snapshot = self->snapshot, .name = self->name };

  series->snapshot = pv_snapshot_ref (self->snapshot);
  series->site = site;
  tally.times_ns = series->times_ns = g_array_copy (self->times_ns);
  g_array_set_size (series->times_ns, pv_snapshot_get_n_frames (self->snapshot));
  share_out_all (&tally, self->unsettled);

  for (guint32 id = 0; id < self->tracks->len; id++)
    {
      const Track *track = &g_array_index (self->tracks, Track, id);

      tally.nesting = track->nesting;
      if (track->walker != NULL)
        pv_walker_visit_open (track->walker, self->snapshot, &visitor, &tally);
    }
  index_peaks (series);
  return series;
}

PvFrameSeries *
pv_frame_series_accumulator_update (PvFrameSeriesAccumulator *self, PvSnapshot *snapshot,
                                    const char *name, const PvScope *scope,
                                    GCancellable *cancellable)
{
  for (guint32 site = 0; site < pv_snapshot_get_n_sites (snapshot); site++)
    if (pv_snapshot_get_site (snapshot, site)->name == name)
      {
        prepare (self, snapshot, name, scope);
        return read_new_zones (self, cancellable) ? finish (self, site) : NULL;
      }
  return NULL;
}
