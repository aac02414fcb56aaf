#include <glib/gi18n.h>

#include "analysis/pv-call-times.h"
#include "analysis/pv-continuation.h"
#include "analysis/pv-stats-private.h"
#include "analysis/pv-sums.h"
#include "model/pv-totals.h"

/* What one row is made from: a zone name, a group or a thread. */
typedef struct
{
  PvCallTimes closed;
  PvStatsRow row; /* kept from the last update, and good while its count is that of `closed` */
  PvCallTimes *with_open; /* during an update: `closed` plus the zones that are still open */
  gint64 unframed_ns;     /* during an update: the time outside the whole frames */
  PvStatsRow *sums;       /* during an update: the count, total and self of its aggregates */
  PvPick slowest;         /* of `closed` */
  PvPick slowest_with_open;
  guint32 n_inside; /* during a pass by group or thread: its zones that have entered and not left */
} Subject;

typedef struct
{
  PvWalker *walker; /* NULL outside the scope */
  GArray *entered;  /* by group or thread: for each open zone, a guint32 index in `names` */
  guint64 n_closed;
} Track;

struct PvStatsAccumulator
{
  PvSnapshot *snapshot; /* of the last update */
  PvScope *scope;
  PvStatsBy by;
  GArray *names;          /* Subject */
  GHashTable *name_index; /* interned name → 1 + its index in `names` */
  GArray *site_names;     /* per site, a guint32 index in `names` */
  GArray *tracks;         /* Track */
};

/* What the visitors need, with no array header between them and the data. */
typedef struct
{
  Subject *names;
  const guint32 *site_names;
  GArray *entered; /* NULL by name */
  guint32 thread;  /* the index in `names` by thread, or PV_NONE */
  guint32 track;
  guint64 n_spans;
} Pass;

static void
clear_name (gpointer data)
{
  pv_call_times_clear (&((Subject *) data)->closed);
}

static void
clear_track (gpointer data)
{
  g_clear_pointer (&((Track *) data)->walker, pv_walker_free);
  g_clear_pointer (&((Track *) data)->entered, g_array_unref);
}

PvStatsAccumulator *
pv_stats_accumulator_new (void)
{
  PvStatsAccumulator *self = g_new0 (PvStatsAccumulator, 1);

  self->names = g_array_new (FALSE, FALSE, sizeof (Subject));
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

void
pv_stats_accumulator_set_by (PvStatsAccumulator *self, PvStatsBy by)
{
  if (self->by != by)
    forget (self);
  self->by = by;
}

static Subject *
get_name (const PvStatsAccumulator *self, guint32 site, guint32 thread)
{
  return &g_array_index (
      self->names, Subject,
      self->by == PV_STATS_BY_THREAD ? thread : g_array_index (self->site_names, guint32, site));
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
      const char *text = self->by == PV_STATS_BY_GROUP ? site->group : site->name;
      guint32 index = GPOINTER_TO_UINT (g_hash_table_lookup (self->name_index, text)) - 1;

      if (index == PV_NONE)
        {
          Subject name = {
            .row = { .name = text, .group = site->group, .site = id, .thread = PV_NONE }
          };

          index = self->names->len;
          g_array_append_val (self->names, name);
          g_hash_table_insert (self->name_index, (gpointer) text, GUINT_TO_POINTER (index + 1));
        }
      g_array_append_val (self->site_names, index);
    }
}

static void
add_new_threads (PvStatsAccumulator *self)
{
  for (guint32 id = self->names->len; id < pv_snapshot_get_n_threads (self->snapshot); id++)
    {
      Subject name = { .row = { .group = "", .site = PV_NONE, .thread = id } };

      g_array_append_val (self->names, name);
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
      if (track.walker != NULL && self->by != PV_STATS_BY_NAME)
        track.entered = g_array_new (FALSE, FALSE, sizeof (guint32));
      g_array_append_val (self->tracks, track);
    }
}

/* ENTERED is NULL by name. The tracks share `n_inside`, so each pass sets it from its own. */
static Pass
start_pass (const PvStatsAccumulator *self, guint32 track, GArray *entered)
{
  Pass pass = { (Subject *) self->names->data,
                (const guint32 *) self->site_names->data,
                entered,
                PV_NONE,
                track,
                0 };

  if (self->by == PV_STATS_BY_THREAD)
    pass.thread = pv_snapshot_get_track (self->snapshot, track)->owner;
  for (guint i = 0; entered != NULL && i < entered->len; i++)
    pass.names[g_array_index (entered, guint32, i)].n_inside++;
  return pass;
}

static void
end_pass (const Pass *pass)
{
  for (guint i = 0; pass->entered != NULL && i < pass->entered->len; i++)
    pass->names[g_array_index (pass->entered, guint32, i)].n_inside = 0;
}

static inline guint32
get_index (const Pass *pass, const PvSpan *span)
{
  return pass->thread != PV_NONE ? pass->thread : pass->site_names[span->key];
}

static void
enter_zone (const PvSpan *span, gpointer data)
{
  Pass *pass = data;
  guint32 index = get_index (pass, span);

  g_array_append_val (pass->entered, index);
  pass->names[index].n_inside++;
}

/* Its `n_inside` is then 0 if the zone counts as a call. */
static inline Subject *
leave_zone (Pass *pass, const PvSpan *span)
{
  Subject *name = &pass->names[get_index (pass, span)];

  pass->n_spans++;
  if (pass->entered != NULL)
    {
      g_array_set_size (pass->entered, pass->entered->len - 1);
      name->n_inside--;
    }
  return name;
}

static inline void
add_zone (const Pass *pass, const Subject *name, const PvSpan *span, PvCallTimes *times,
          PvPick *slowest)
{
  gint64 duration_ns = span->end_ns - span->start_ns;
  gint64 call_ns = G_UNLIKELY (span->calls > 1) ? duration_ns / span->calls : duration_ns;

  if (name->n_inside > 0)
    {
      times->self_ns = pv_add_saturated (times->self_ns, span->self_ns);
      return;
    }
  if (call_ns >= times->max_ns
      && (times->count == 0 || call_ns > times->max_ns || span->start_ns < slowest->start_ns))
    *slowest = (PvPick){ span->start_ns,
                         span->end_ns,
                         0,
                         pass->track,
                         span->depth,
                         span->key,
                         (span->flags & PV_SPAN_UNCLOSED) != 0 };
  pv_call_times_add (times, span);
}

static void
add_closed_zone (const PvSpan *span, gpointer pass)
{
  Subject *name = leave_zone (pass, span);

  add_zone (pass, name, span, &name->closed, &name->slowest);
}

static void
add_open_zone (const PvSpan *span, gpointer pass)
{
  Subject *name = leave_zone (pass, span);

  if (name->with_open == NULL)
    {
      name->with_open = g_new (PvCallTimes, 1);
      *name->with_open = pv_call_times_copy (&name->closed);
      name->slowest_with_open = name->slowest;
    }
  add_zone (pass, name, span, name->with_open, &name->slowest_with_open);
}

static gboolean
read_closed_zones (PvStatsAccumulator *self, GCancellable *cancellable)
{
  const PvSpanVisitor visitor = { self->by != PV_STATS_BY_NAME ? enter_zone : NULL,
                                  add_closed_zone };

  for (guint32 id = 0; id < self->tracks->len; id++)
    {
      Track *track = &g_array_index (self->tracks, Track, id);
      Pass pass = start_pass (self, id, track->entered);
      gboolean finished =
          track->walker == NULL
          || pv_walker_advance (track->walker, self->snapshot, &visitor, &pass, cancellable);

      end_pass (&pass);
      track->n_closed += pass.n_spans;
      if (!finished)
        return FALSE;
    }
  return !g_cancellable_is_cancelled (cancellable);
}

static void
read_open_zones (PvStatsAccumulator *self, PvStats *stats, GHashTable *threads)
{
  const PvSpanVisitor visitor = { self->by != PV_STATS_BY_NAME ? enter_zone : NULL, add_open_zone };

  for (guint32 id = 0; id < self->tracks->len; id++)
    {
      const Track *track = &g_array_index (self->tracks, Track, id);
      g_autoptr (GArray) entered = track->entered != NULL ? g_array_copy (track->entered) : NULL;
      Pass pass = start_pass (self, id, entered);

      if (track->walker != NULL)
        pv_walker_visit_open (track->walker, self->snapshot, &visitor, &pass);
      end_pass (&pass);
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

static gboolean
counts_as_call (const PvStatsAccumulator *self, const PvAggregate *aggregates, guint32 index)
{
  const Subject *name = get_name (self, aggregates[index].site, aggregates[index].thread);

  for (guint32 i = aggregates[index].parent; self->by != PV_STATS_BY_NAME && i != PV_NONE;
       i = aggregates[i].parent)
    if (get_name (self, aggregates[i].site, aggregates[i].thread) == name)
      return FALSE;
  return TRUE;
}

static void
read_aggregates (PvStatsAccumulator *self, GHashTable *threads)
{
  guint32 n_aggregates = 0;
  const PvAggregate *aggregates = pv_snapshot_get_aggregates (self->snapshot, &n_aggregates);
  g_autofree gint64 *self_amounts = pv_sums_dup_self (self->snapshot);
  gboolean nested = pv_sums_are_nested (self->snapshot);

  if (!nested && self->by != PV_STATS_BY_NAME)
    return;
  for (guint32 i = 0; i < n_aggregates; i++)
    {
      Subject *name = get_name (self, aggregates[i].site, aggregates[i].thread);

      if (!pv_sums_is_in_scope (self->snapshot, self->scope, &aggregates[i]))
        continue;
      if (name->sums == NULL)
        name->sums = g_new0 (PvStatsRow, 1);
      if (counts_as_call (self, aggregates, i))
        add_sums (name->sums, aggregates[i].calls, aggregates[i].total, self_amounts[i]);
      else
        add_sums (name->sums, 0, 0, self_amounts[i]);
      if (nested)
        g_hash_table_add (threads, GUINT_TO_POINTER (aggregates[i].thread));
    }
}

static gboolean
sum_unframed (PvStatsAccumulator *self, guint32 track, PvRange range, GCancellable *cancellable)
{
  g_autoptr (GArray) totals = pv_snapshot_sum (self->snapshot, track, range, cancellable);

  for (guint i = 0; totals != NULL && i < totals->len; i++)
    {
      const PvTotal *total = &g_array_index (totals, PvTotal, i);
      Subject *name = get_name (self, total->key, PV_NONE);

      name->unframed_ns = pv_add_saturated (name->unframed_ns, total->total_ns);
    }
  return totals != NULL;
}

static void
add_unframed_zone (const PvSpan *span, gpointer pass)
{
  Subject *name = leave_zone (pass, span);

  if (name->n_inside == 0)
    name->unframed_ns = pv_add_saturated (name->unframed_ns, span->end_ns - span->start_ns);
}

/* Sums per site cannot tell what is nested. */
static gboolean
walk_unframed (PvStatsAccumulator *self, guint32 track, PvRange range, GCancellable *cancellable)
{
  static const PvSpanVisitor visitor = { enter_zone, add_unframed_zone };
  g_autoptr (GArray) entered = g_array_new (FALSE, FALSE, sizeof (guint32));
  Pass pass = start_pass (self, track, entered);
  gboolean finished = pv_snapshot_walk (self->snapshot, track, range, &visitor, &pass, cancellable);

  end_pass (&pass);
  return finished;
}

static gboolean
add_unframed (PvStatsAccumulator *self, PvRange range, GCancellable *cancellable)
{
  PvRange capture = pv_snapshot_get_range (self->snapshot);

  if (MAX (range.start_ns, capture.start_ns) >= MIN (range.end_ns, capture.end_ns))
    return TRUE;
  for (guint32 id = 0; id < self->tracks->len; id++)
    if (g_array_index (self->tracks, Track, id).walker != NULL
        && !(self->by == PV_STATS_BY_NAME ? sum_unframed : walk_unframed) (self, id, range,
                                                                           cancellable))
      return FALSE;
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
    g_array_index (self->names, Subject, i).unframed_ns = 0;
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
make_row (Subject *name, guint32 n_frames)
{
  PvStatsRow row;

  if (name->with_open == NULL && name->row.count != name->closed.count)
    pv_call_times_summarize (&name->closed, &name->row);
  row = name->row;
  row.self_ns = name->closed.self_ns;
  row.off_cpu_ns = PV_AMOUNT_UNKNOWN;
  row.slowest = name->with_open != NULL ? name->slowest_with_open : name->slowest;
  if (name->with_open != NULL)
    {
      pv_call_times_summarize (name->with_open, &row);
      pv_call_times_clear (name->with_open);
      g_clear_pointer (&name->with_open, g_free);
    }
  if (row.count == 0)
    row.slowest.track = PV_NONE;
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

static void
add_row (PvStats *stats, PvStatsRow row)
{
  if (stats->by == PV_STATS_BY_THREAD)
    {
      g_autofree char *label = pv_snapshot_dup_thread_label (stats->snapshot, row.thread);

      row.name = g_string_chunk_insert (stats->labels, label);
    }
  else if (stats->by == PV_STATS_BY_GROUP && *row.name == '\0')
    row.name = _ ("(no group)");
  g_array_append_val (stats->rows, row);
}

static PvStats *
make_stats (PvStatsAccumulator *self, guint32 n_frames)
{
  PvStats *stats = g_atomic_rc_box_new0 (PvStats);
  g_autoptr (GHashTable) threads = g_hash_table_new (NULL, NULL);

  stats->snapshot = pv_snapshot_ref (self->snapshot);
  stats->rows = g_array_sized_new (FALSE, FALSE, sizeof (PvStatsRow), self->names->len);
  stats->labels = g_string_chunk_new (256);
  stats->by = self->by;
  stats->n_frames = n_frames;
  read_open_zones (self, stats, threads);
  read_aggregates (self, threads);
  stats->n_threads = g_hash_table_size (threads);
  for (guint i = 0; i < self->names->len; i++)
    {
      Subject *name = &g_array_index (self->names, Subject, i);
      PvStatsRow row = make_row (name, n_frames);

      if (row.count > 0 || name->sums != NULL)
        add_row (stats, row);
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
  if (self->by == PV_STATS_BY_THREAD)
    add_new_threads (self);
  else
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
