#include "analysis/pv-continuation.h"

gboolean
pv_snapshot_continues (const PvSnapshot *after, const PvSnapshot *before)
{
  guint32 n_sites = pv_snapshot_get_n_sites (before);
  guint32 n_tracks = pv_snapshot_get_n_tracks (before);

  if (!pv_snapshot_is_same_capture (before, after) || pv_snapshot_get_n_sites (after) < n_sites
      || pv_snapshot_get_n_tracks (after) < n_tracks)
    return FALSE;

  for (guint32 track = 0; track < n_tracks; track++)
    {
      PvTrackSize was = pv_snapshot_get_track_size (before, track);
      PvTrackSize is = pv_snapshot_get_track_size (after, track);

      if (is.n_spans < was.n_spans || is.n_spans - is.n_open < was.n_spans - was.n_open)
        return FALSE;
    }
  for (guint32 site = 0; site < n_sites; site++)
    if (pv_snapshot_get_site (before, site)->name != pv_snapshot_get_site (after, site)->name)
      return FALSE;
  return TRUE;
}
