/* Captures whose every number lies at an end of its range, so that any unguarded sum overflows. */
#include "fuzz/pv-fuzz.h"

#define N_SITES 3
#define N_THREADS 4

typedef struct
{
  PvBuilder *builder;
  GRand *rand;
  gint64 start_ns;
  gint64 end_ns;
} Maker;

static guint32
roll (const Maker *self, gint32 n_sides)
{
  return g_rand_int_range (self->rand, 0, n_sides);
}

/* Not before AFTER_NS, and often at it or at the end. */
static gint64
pick_time (const Maker *self, gint64 after_ns)
{
  static const guint shifts[] = { 63, 63, 40, 6, 4, 3, 2, 1, 0 };

  return after_ns + ((self->end_ns - after_ns) >> shifts[roll (self, G_N_ELEMENTS (shifts))]);
}

static void
add_spans (const Maker *self, PvTrackKind kind, guint32 owner)
{
  guint32 track = pv_builder_intern_track (self->builder, kind, owner, roll (self, 2));
  gint64 time_ns = self->start_ns;

  for (guint32 left = roll (self, 16); left > 0; left--)
    {
      PvNote note = { .extra_calls = roll (self, 2) * G_MAXUINT32 };

      if (pv_builder_get_depth (self->builder, track) > 0 && roll (self, 2))
        pv_builder_end (self->builder, track, time_ns, &note);
      else
        pv_builder_begin (self->builder, track, time_ns, roll (self, N_SITES));
      time_ns = pick_time (self, time_ns);
    }
}

static void
add_runs (const Maker *self, guint32 thread)
{
  PvRun run = { .end_ns = self->start_ns, .thread = thread };

  for (guint32 left = roll (self, 4); left > 0; left--)
    {
      run.start_ns = pick_time (self, run.end_ns);
      run.end_ns = pick_time (self, run.start_ns);
      run.core = roll (self, 4);
      run.end = roll (self, 3);
      pv_builder_add_run (self->builder, &run);
    }
}

static void
add_marks (const Maker *self, guint32 thread)
{
  static const double values[] = { G_MAXDOUBLE, -G_MAXDOUBLE, 0, 1e-320, 1e19 };
  guint32 counter = pv_builder_intern_track (self->builder, PV_TRACK_COUNTER, 0, thread % N_SITES);
  gint64 from_ns = pick_time (self, self->start_ns);
  gint64 to_ns = pick_time (self, from_ns);

  pv_builder_add_sample (self->builder, counter, from_ns,
                         values[roll (self, G_N_ELEMENTS (values))]);
  pv_builder_add_flow (self->builder, &(PvFlow){ from_ns, to_ns, thread, 0, 0, roll (self, 2) });
  if (roll (self, 3) == 0)
    pv_builder_add_gap (
        self->builder,
        &(PvGap){ { from_ns, to_ns }, G_MAXUINT64, thread, roll (self, PV_GAP_LET_GO) });
}

static void
add_aggregates (const Maker *self, guint32 thread)
{
  guint32 parent = PV_NONE;

  for (guint32 left = roll (self, 6); left > 0; left--)
    {
      PvAggregate node = { G_MAXUINT64 >> roll (self, 3) * 31, G_MAXINT64 >> roll (self, 3), thread,
                           parent, roll (self, N_SITES) };
      guint32 index = pv_builder_add_aggregate (self->builder, &node);

      parent = roll (self, 2) ? index : parent;
    }
}

static void
add_thread (const Maker *self, const char *id, gboolean has_aggregates)
{
  guint32 thread = pv_builder_intern_thread (self->builder, 0, id);

  add_spans (self, PV_TRACK_ZONES, thread);
  add_spans (self, PV_TRACK_ZONES, thread);
  add_runs (self, thread);
  add_marks (self, thread);
  if (has_aggregates)
    add_aggregates (self, thread);
}

PvSnapshot *
pv_fuzz_new_edge_capture (guint32 seed)
{
  static const PvRange ranges[] = { { -PV_MAX_TIME_NS, PV_MAX_TIME_NS },
                                    { 0, PV_MAX_TIME_NS },
                                    { PV_MAX_TIME_NS - 99, PV_MAX_TIME_NS },
                                    { -PV_MAX_TIME_NS, -PV_MAX_TIME_NS + 99 } };
  PvRange range = ranges[seed % G_N_ELEMENTS (ranges)];
  g_autoptr (PvBuilder) builder = pv_builder_new ();
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  Maker self = { builder, rand, range.start_ns, range.end_ns };
  gboolean has_aggregates = roll (&self, 4) == 0;

  pv_builder_set_chunk_size (builder, 2 + roll (&self, 8));
  pv_builder_set_property (builder, PV_PROPERTY_RUN_METHOD, "exact");
  pv_builder_intern_process (builder, "1");
  for (int i = 0; i < N_SITES; i++)
    pv_builder_intern_site (builder, &(PvSite){ .name = (char[]){ (char) ('a' + i), 0 } });
  for (int i = 0; i < N_THREADS; i++)
    add_thread (&self, (char[]){ (char) ('1' + i), 0 }, has_aggregates);
  add_spans (&self, PV_TRACK_ASYNC, 0);

  for (gint64 left = roll (&self, 12), time_ns = range.start_ns; left > 0; left--)
    {
      pv_builder_mark_frame (builder, 0, time_ns);
      time_ns = pick_time (&self, time_ns);
    }
  return pv_builder_finish (builder);
}
