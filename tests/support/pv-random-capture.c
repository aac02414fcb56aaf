#include "support/pv-random-capture.h"

#include <string.h>

#define START_NS 1000000

typedef struct
{
  guint32 track;
  guint32 top; /* the innermost open zone, or PV_NONE */
  gint64 now_ns;
} Thread;

static gint64
pick_step (GRand *rand, const PvTestShape *shape)
{
  if (g_rand_int_range (rand, 0, 4) == 0)
    return 0;
  return 1 + (gint64) (g_rand_double (rand) * g_rand_double (rand) * (double) shape->max_step_ns);
}

static void
end_zone (PvTestCapture *self, PvBuilder *builder, Thread *thread, GRand *rand,
          const PvTestShape *shape)
{
  PvTestZone *zone = &g_array_index (self->zones, PvTestZone, thread->top);
  g_autofree char *text = NULL;
  PvNote note = { 0 };

  if (shape->with_notes && g_rand_int_range (rand, 0, 8) == 0)
    {
      text = g_strdup_printf ("{\"i\":%u}", thread->top);
      note = (PvNote){ text, strlen (text), g_rand_int_range (rand, 0, 3), FALSE };
    }
  zone->end_ns = thread->now_ns += pick_step (rand, shape);
  zone->is_open = FALSE;
  zone->has_note = text != NULL;
  zone->calls += note.extra_calls;
  pv_builder_end (builder, thread->track, zone->end_ns, &note);
  thread->top = zone->parent;
}

static void
add_zones (PvTestCapture *self, PvBuilder *builder, Thread *threads, GRand *rand,
           const PvTestShape *shape)
{
  while (self->zones->len < shape->n_zones)
    {
      guint32 index = g_rand_int_range (rand, 0, (gint32) shape->n_threads);
      Thread *thread = &threads[index];
      guint32 depth = pv_builder_get_depth (builder, thread->track);
      PvTestZone zone = { .thread = index,
                          .track = thread->track,
                          .depth = depth,
                          .parent = thread->top,
                          .calls = 1,
                          .is_open = TRUE };

      if (depth >= shape->max_depth || (depth > 0 && g_rand_boolean (rand)))
        {
          end_zone (self, builder, thread, rand, shape);
          continue;
        }
      zone.start_ns = thread->now_ns += pick_step (rand, shape);
      zone.site = g_rand_int_range (rand, 0, (gint32) shape->n_sites);
      pv_builder_begin (builder, thread->track, zone.start_ns, zone.site);
      thread->top = self->zones->len;
      g_array_append_val (self->zones, zone);
      if (g_rand_int_range (rand, 0, (gint32) shape->n_zones) < 6)
        g_ptr_array_add (self->history, pv_builder_publish (builder));
      if (g_rand_int_range (rand, 0, (gint32) shape->n_zones) < 2)
        pv_builder_flush (builder);
    }
}

static void
add_runs (PvTestCapture *self, PvBuilder *builder, guint32 thread, gint64 end_ns, GRand *rand,
          const PvTestShape *shape)
{
  for (gint64 now_ns = START_NS; now_ns < end_ns; now_ns += 1 + pick_step (rand, shape))
    {
      PvRun run = { now_ns,
                    now_ns + 1 + 4 * pick_step (rand, shape),
                    thread,
                    thread,
                    g_rand_int_range (rand, 0, 3),
                    FALSE };

      now_ns = run.end_ns = MIN (run.end_ns, end_ns);
      pv_builder_add_run (builder, &run);
      g_array_append_val (self->runs, run);
    }
}

PvTestCapture *
pv_test_capture_new (guint32 seed, const PvTestShape *shape)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autoptr (PvBuilder) builder = pv_builder_new ();
  g_autofree Thread *threads = g_new0 (Thread, shape->n_threads);
  PvTestCapture *self = g_new0 (PvTestCapture, 1);
  guint32 process = pv_builder_intern_process (builder, "1");
  gint64 end_ns = START_NS;

  self->history = g_ptr_array_new_with_free_func ((GDestroyNotify) pv_snapshot_unref);
  self->zones = g_array_new (FALSE, FALSE, sizeof (PvTestZone));
  self->runs = g_array_new (FALSE, FALSE, sizeof (PvRun));
  if (shape->chunk_size > 0)
    pv_builder_set_chunk_size (builder, shape->chunk_size);
  for (guint32 i = 0; i < shape->n_sites; i++)
    {
      g_autofree char *name = g_strdup_printf ("zone %u", i);

      pv_builder_intern_site (builder,
                              &(PvSite){ .name = name, .group = i % 3 == 0 ? "thirds" : "rest" });
    }
  for (guint32 i = 0; i < shape->n_threads; i++)
    {
      g_autofree char *name = g_strdup_printf ("thread %u", i);

      pv_builder_set_thread_name (builder, pv_builder_intern_thread (builder, process, name), name);
      threads[i] =
          (Thread){ pv_builder_intern_track (builder, PV_TRACK_ZONES, i, 0), PV_NONE, START_NS };
    }

  add_zones (self, builder, threads, rand, shape);
  for (guint32 i = 0; i < shape->n_threads; i++)
    {
      while (!shape->leave_open && threads[i].top != PV_NONE)
        end_zone (self, builder, &threads[i], rand, shape);
      if (shape->with_runs)
        add_runs (self, builder, i, threads[i].now_ns, rand, shape);
      end_ns = MAX (end_ns, threads[i].now_ns);
    }
  for (guint32 i = 0; shape->n_frames > 0 && i <= shape->n_frames; i++)
    pv_builder_mark_frame (builder, 0, START_NS + (end_ns - START_NS) * i / shape->n_frames);
  for (guint32 i = 0; i < self->zones->len; i++)
    if (g_array_index (self->zones, PvTestZone, i).is_open)
      g_array_index (self->zones, PvTestZone, i).end_ns = end_ns;

  pv_builder_settle_runs (builder, G_MAXINT64);
  self->snapshot = pv_builder_publish (builder);
  return self;
}

void
pv_test_capture_free (PvTestCapture *self)
{
  pv_snapshot_unref (self->snapshot);
  g_ptr_array_unref (self->history);
  g_array_unref (self->zones);
  g_array_unref (self->runs);
  g_free (self);
}

static gint64
pick_time (const PvTestCapture *self, GRand *rand)
{
  const PvTestZone *zone = &g_array_index (self->zones, PvTestZone,
                                           g_rand_int_range (rand, 0, (gint32) self->zones->len));

  return (g_rand_boolean (rand) ? zone->start_ns : zone->end_ns)
         + g_rand_int_range (rand, -3, 4) / 2;
}

PvRange
pv_test_capture_pick_range (const PvTestCapture *self, GRand *rand)
{
  gint64 one_ns = pick_time (self, rand);
  gint64 other_ns = pick_time (self, rand);

  return (PvRange){ MIN (one_ns, other_ns), MAX (one_ns, other_ns) + (one_ns == other_ns) };
}

static gint64
measure_overlap (const PvTestZone *zone, PvRange range)
{
  return MAX (MIN (zone->end_ns, range.end_ns) - MAX (zone->start_ns, range.start_ns), 0);
}

gboolean
pv_test_capture_clip (const PvTestCapture *self, guint32 index, PvRange range, PvRange *part,
                      gint64 *self_ns)
{
  const PvTestZone *zone = &g_array_index (self->zones, PvTestZone, index);

  *self_ns = measure_overlap (zone, range);
  if (*self_ns == 0 && (zone->start_ns < range.start_ns || zone->start_ns >= range.end_ns))
    return FALSE;
  *part = (PvRange){ MAX (zone->start_ns, range.start_ns), MIN (zone->end_ns, range.end_ns) };

  for (guint32 i = index + 1; i < self->zones->len; i++)
    {
      const PvTestZone *later = &g_array_index (self->zones, PvTestZone, i);

      if (later->thread == zone->thread && later->depth <= zone->depth)
        break;
      if (later->parent == index)
        *self_ns -= measure_overlap (later, range);
    }
  return TRUE;
}
