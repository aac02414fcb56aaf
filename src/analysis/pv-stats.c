#include "analysis/pv-stats.h"

#include "analysis/pv-call-times.h"
#include "analysis/pv-continuation.h"
#include "analysis/pv-sums.h"
#include "model/pv-totals.h"

struct PvStats
{
  PvSnapshot *snapshot;
  GArray *rows;
  guint64 n_zones;
  guint32 n_threads;
  guint32 n_frames;
};

typedef struct
{
  PvCallTimes closed;
  PvStatsRow row; /* kept from the last update, and good while its count is that of `closed` */
  PvCallTimes *with_open; /* during an update: `closed` plus the zones that are still open */
  gint64 unframed_ns;     /* during an update: the time outside the whole frames */
  PvStatsRow *sums;       /* during an update: the count, total and self of its aggregates */
} Name;

typedef struct
{
  PvWalker *walker; /* NULL outside the scope */
  guint64 n_closed;
} Track;

struct PvStatsAccumulator
{
  PvSnapshot *snapshot; /* of the last update */
  PvScope *scope;
  GArray *names;          /* Name */
  GHashTable *name_index; /* interned name → 1 + its index in `names` */
  GArray *site_names;     /* per site, a guint32 index in `names` */
  GArray *tracks;         /* Track */
};

/* What the visitors need, with no array header between them and the data. */
typedef struct
{
  Name *names;
  const guint32 *site_names;
  guint64 n_spans;
} Pass;

PvStats *
pv_stats_ref (PvStats *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_stats (gpointer data)
{
  PvStats *self = data;

  pv_snapshot_unref (self->snapshot);
  g_array_unref (self->rows);
}

void
pv_stats_unref (PvStats *self)
{
  g_atomic_rc_box_release_full (self, clear_stats);
}

PvSnapshot *
pv_stats_get_snapshot (const PvStats *self)
{
  return self->snapshot;
}

const PvStatsRow *
pv_stats_get_rows (const PvStats *self, guint32 *n_rows)
{
  *n_rows = self->rows->len;
  return (const PvStatsRow *) self->rows->data;
}

gboolean
pv_stats_knows_field (const PvStats *self, gsize offset)
{
  for (guint i = 0; i < self->rows->len; i++)
    if (G_STRUCT_MEMBER (gint64, &g_array_index (self->rows, PvStatsRow, i), offset)
        != PV_AMOUNT_UNKNOWN)
      return TRUE;
  return self->rows->len == 0;
}

guint64
pv_stats_get_n_zones (const PvStats *self)
{
  return self->n_zones;
}

guint32
pv_stats_get_n_threads (const PvStats *self)
{
  return self->n_threads;
}

guint32
pv_stats_get_n_frames (const PvStats *self)
{
  return self->n_frames;
}

static void
clear_name (gpointer data)
{
  pv_call_times_clear (&((Name *) data)->closed);
}

static void
clear_track (gpointer data)
{
  g_clear_pointer (&((Track *) data)->walker, pv_walker_free);
}

PvStatsAccumulator *
pv_stats_accumulator_new (void)
{
  PvStatsAccumulator *self = g_new0 (PvStatsAccumulator, 1);

  self->names = g_array_new (FALSE, FALSE, sizeof (Name));
  self->name_index = g_hash_table_new (NULL, NULL);
  self->site_names = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->tracks = g_array_new (FALSE, FALSE, sizeof (Track));
  g_array_set_clear_func (self->names, clear_name);
  g_array_set_clear_func (self->tracks, clear_track);
  return self;
}

static void
forget (PvStatsAccumulator *self)
{
  g_array_set_size (self->names, 0);
  g_hash_table_remove_all (self->name_index);
  g_array_set_size (self->site_names, 0);
  g_array_set_size (self->tracks, 0);
  g_clear_pointer (&self->scope, pv_scope_free);
  g_clear_pointer (&self->snapshot, pv_snapshot_unref);
}

void
pv_stats_accumulator_free (PvStatsAccumulator *self)
{
  forget (self);
  g_array_unref (self->names);
  g_hash_table_unref (self->name_index);
  g_array_unref (self->site_names);
  g_array_unref (self->tracks);
  g_free (self);
}

static Name *
get_site_name (const PvStatsAccumulator *self, guint32 site)
{
  return &g_array_index (self->names, Name, g_array_index (self->site_names, guint32, site));
}

static gboolean
can_continue (const PvStatsAccumulator *self, const PvSnapshot *snapshot, const PvScope *scope)
{
  return self->snapshot != NULL && pv_scope_equal (self->scope, scope)
         && pv_snapshot_continues (snapshot, self->snapshot);
}

static void
add_new_sites (PvStatsAccumulator *self)
{
  for (guint32 id = self->site_names->len; id < pv_snapshot_get_n_sites (self->snapshot); id++)
    {
      const PvSite *site = pv_snapshot_get_site (self->snapshot, id);
      guint32 index = GPOINTER_TO_UINT (g_hash_table_lookup (self->name_index, site->name)) - 1;

      if (index == PV_NONE)
        {
          Name name = { .row = { .name = site->name, .group = site->group, .site = id } };

          index = self->names->len;
          g_array_append_val (self->names, name);
          g_hash_table_insert (self->name_index, (gpointer) site->name,
                               GUINT_TO_POINTER (index + 1));
        }
      g_array_append_val (self->site_names, index);
    }
}

static void
add_new_tracks (PvStatsAccumulator *self)
{
  for (guint32 id = self->tracks->len; id < pv_snapshot_get_n_tracks (self->snapshot); id++)
    {
      Track track = { 0 };

      if (pv_scope_has_zones (self->scope, pv_snapshot_get_track (self->snapshot, id)))
        track.walker = pv_walker_new (id, pv_scope_get_range (self->scope));
      g_array_append_val (self->tracks, track);
    }
}

static Pass
start_pass (const PvStatsAccumulator *self)
{
  return (Pass){ (Name *) self->names->data, (const guint32 *) self->site_names->data, 0 };
}

static void
add_closed_zone (const PvSpan *span, gpointer data)
{
  Pass *pass = data;

  pass->n_spans++;
  pv_call_times_add (&pass->names[pass->site_names[span->key]].closed, span);
}

static void
add_open_zone (const PvSpan *span, gpointer data)
{
  Pass *pass = data;
  Name *name = &pass->names[pass->site_names[span->key]];

  if (name->with_open == NULL)
    {
      name->with_open = g_new (PvCallTimes, 1);
      *name->with_open = pv_call_times_copy (&name->closed);
    }
  pass->n_spans++;
  pv_call_times_add (name->with_open, span);
}

static gboolean
read_closed_zones (PvStatsAccumulator *self, GCancellable *cancellable)
{
  static const PvSpanVisitor visitor = { .leave = add_closed_zone };

  for (guint32 id = 0; id < self->tracks->len; id++)
    {
      Track *track = &g_array_index (self->tracks, Track, id);
      Pass pass = start_pass (self);
      gboolean finished =
          track->walker == NULL
          || pv_walker_advance (track->walker, self->snapshot, &visitor, &pass, cancellable);

      track->n_closed += pass.n_spans;
      if (!finished)
        return FALSE;
    }
  return !g_cancellable_is_cancelled (cancellable);
}

static void
read_open_zones (PvStatsAccumulator *self, PvStats *stats, GHashTable *threads)
{
  static const PvSpanVisitor visitor = { .leave = add_open_zone };

  for (guint32 id = 0; id < self->tracks->len; id++)
    {
      const Track *track = &g_array_index (self->tracks, Track, id);
      Pass pass = start_pass (self);

      if (track->walker != NULL)
        pv_walker_visit_open (track->walker, self->snapshot, &visitor, &pass);
      if (track->n_closed + pass.n_spans > 0)
        g_hash_table_add (threads,
                          GUINT_TO_POINTER (pv_snapshot_get_track (self->snapshot, id)->owner));
      stats->n_zones += track->n_closed + pass.n_spans;
    }
}

static void
add_sums (PvStatsRow *row, guint64 count, gint64 total, gint64 self)
{
  row->count += MIN (count, G_MAXINT64 - MIN (row->count, (guint64) G_MAXINT64));
  row->total_ns = pv_add_saturated (row->total_ns, MAX (total, 0));
  row->self_ns = self == PV_AMOUNT_UNKNOWN ? self : pv_add_saturated (row->self_ns, self);
}

static void
read_aggregates (PvStatsAccumulator *self, GHashTable *threads)
{
  guint32 n_aggregates = 0;
  const PvAggregate *aggregates = pv_snapshot_get_aggregates (self->snapshot, &n_aggregates);
  g_autofree gint64 *self_amounts = pv_sums_dup_self (self->snapshot);
  gboolean nested = pv_sums_are_nested (self->snapshot);

  for (guint32 i = 0; i < n_aggregates; i++)
    {
      Name *name = get_site_name (self, aggregates[i].site);

      if (!pv_sums_is_in_scope (self->snapshot, self->scope, &aggregates[i]))
        continue;
      if (name->sums == NULL)
        name->sums = g_new0 (PvStatsRow, 1);
      add_sums (name->sums, aggregates[i].calls, aggregates[i].total, self_amounts[i]);
      if (nested)
        g_hash_table_add (threads, GUINT_TO_POINTER (aggregates[i].thread));
    }
}

static gboolean
add_unframed (PvStatsAccumulator *self, PvRange range, GCancellable *cancellable)
{
  PvRange capture = pv_snapshot_get_range (self->snapshot);

  if (MAX (range.start_ns, capture.start_ns) >= MIN (range.end_ns, capture.end_ns))
    return TRUE;
  for (guint32 id = 0; id < self->tracks->len; id++)
    {
      g_autoptr (GArray) totals = NULL;

      if (g_array_index (self->tracks, Track, id).walker == NULL)
        continue;
      totals = pv_snapshot_sum (self->snapshot, id, range, cancellable);
      if (totals == NULL)
        return FALSE;
      for (guint i = 0; i < totals->len; i++)
        {
          const PvTotal *total = &g_array_index (totals, PvTotal, i);
          Name *name = get_site_name (self, total->key);

          name->unframed_ns = pv_add_saturated (name->unframed_ns, total->total_ns);
        }
    }
  return TRUE;
}

/* Loading before the first frame, or half a frame after the last, is no cost per frame. */
static gboolean
measure_unframed (PvStatsAccumulator *self, guint32 first, guint32 n_frames,
                  GCancellable *cancellable)
{
  PvRange before = pv_scope_get_range (self->scope);
  PvRange after = before;

  for (guint i = 0; i < self->names->len; i++)
    g_array_index (self->names, Name, i).unframed_ns = 0;
  before.end_ns = pv_snapshot_get_frame (self->snapshot, first).start_ns;
  after.start_ns = pv_snapshot_get_frame (self->snapshot, first + n_frames - 1).end_ns;
  return add_unframed (self, before, cancellable) && add_unframed (self, after, cancellable);
}

/* Sums say nothing of single calls. Their count may be 0 where the source rounded an average. */
static void
merge_sums (PvStatsRow *row, const PvStatsRow *sums)
{
  add_sums (row, sums->count, sums->total_ns, sums->self_ns);
  row->mean_ns =
      row->count > 0 ? (gint64) ((guint64) row->total_ns / row->count) : PV_AMOUNT_UNKNOWN;
  row->min_ns = row->median_ns = row->p95_ns = row->p99_ns = row->max_ns = PV_AMOUNT_UNKNOWN;
  row->per_frame_ns = PV_AMOUNT_UNKNOWN;
}

static PvStatsRow
make_row (Name *name, guint32 n_frames)
{
  PvStatsRow row;

  if (name->with_open == NULL && name->row.count != name->closed.count)
    pv_call_times_summarize (&name->closed, &name->row);
  row = name->row;
  if (name->with_open != NULL)
    {
      pv_call_times_summarize (name->with_open, &row);
      pv_call_times_clear (name->with_open);
      g_clear_pointer (&name->with_open, g_free);
    }
  if (n_frames > 0)
    row.per_frame_ns = MAX (row.total_ns - name->unframed_ns, 0) / n_frames;
  if (name->sums != NULL)
    merge_sums (&row, name->sums);
  return row;
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  const PvStatsRow *left = a;
  const PvStatsRow *right = b;

  if (left->total_ns != right->total_ns)
    return left->total_ns > right->total_ns ? -1 : 1;
  return strcmp (left->name, right->name);
}

static PvStats *
make_stats (PvStatsAccumulator *self, guint32 n_frames)
{
  PvStats *stats = g_atomic_rc_box_new0 (PvStats);
  g_autoptr (GHashTable) threads = g_hash_table_new (NULL, NULL);

  stats->snapshot = pv_snapshot_ref (self->snapshot);
  stats->rows = g_array_sized_new (FALSE, FALSE, sizeof (PvStatsRow), self->names->len);
  stats->n_frames = n_frames;
  read_open_zones (self, stats, threads);
  read_aggregates (self, threads);
  stats->n_threads = g_hash_table_size (threads);
  for (guint i = 0; i < self->names->len; i++)
    {
      Name *name = &g_array_index (self->names, Name, i);
      PvStatsRow row = make_row (name, n_frames);

      if (row.count > 0 || name->sums != NULL)
        g_array_append_val (stats->rows, row);
      g_clear_pointer (&name->sums, g_free);
    }
  g_array_sort (stats->rows, compare_rows);
  return stats;
}

PvStats *
pv_stats_accumulator_update (PvStatsAccumulator *self, PvSnapshot *snapshot, const PvScope *scope,
                             GCancellable *cancellable)
{
  guint32 first_frame = 0;
  guint32 n_frames = pv_scope_find_frames (scope, snapshot, &first_frame);

  if (!can_continue (self, snapshot, scope))
    {
      forget (self);
      self->scope = pv_scope_copy (scope);
    }
  g_clear_pointer (&self->snapshot, pv_snapshot_unref);
  self->snapshot = pv_snapshot_ref (snapshot);
  add_new_sites (self);
  add_new_tracks (self);

  if (!read_closed_zones (self, cancellable)
      || (n_frames > 0 && !measure_unframed (self, first_frame, n_frames, cancellable)))
    return NULL;
  return make_stats (self, n_frames);
}

PvStats *
pv_stats_new (PvSnapshot *snapshot, const PvScope *scope, GCancellable *cancellable)
{
  g_autoptr (PvStatsAccumulator) accumulator = pv_stats_accumulator_new ();

  return pv_stats_accumulator_update (accumulator, snapshot, scope, cancellable);
}
