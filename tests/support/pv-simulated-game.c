#include "support/pv-simulated-game.h"

#include <math.h>

#define CORRELATION 0.9
#define HITCH_NS 50000000

typedef struct
{
  const PvGame *game;
  PvBuilder *builder;
  GRand *random;
  guint32 thread;
  guint32 track;
  guint32 sites[PV_GAME_MAX_SYSTEMS];
  double drift[PV_GAME_MAX_SYSTEMS];
  gint64 now_ns;
} Player;

PvGame
pv_game_get_default (void)
{
  PvGame game = { .n_frames = 600, .spread = 0.12 };

  for (guint i = 0; i < 32; i++)
    game.cost_ns[i] = 300000 + 10000.0 * i;
  return game;
}

void
pv_game_scale (PvGame *self, double factor)
{
  for (guint i = 0; i < PV_GAME_MAX_SYSTEMS; i++)
    self->cost_ns[i] *= factor;
}

static double
draw_normal (GRand *random)
{
  double radius = sqrt (-2 * log (1 - g_rand_double (random)));

  return radius * cos (2 * G_PI * g_rand_double (random));
}

static guint32
intern (const Player *self, const char *name)
{
  return pv_builder_intern_site (self->builder,
                                 &(PvSite){ .name = name, .group = self->game->group });
}

static void
play_zone (Player *self, guint32 site, gint64 duration_ns)
{
  pv_builder_begin (self->builder, self->track, self->now_ns, site);
  self->now_ns += duration_ns;
  pv_builder_end (self->builder, self->track, self->now_ns, NULL);
}

static void
play_frame (Player *self, gboolean is_hitch)
{
  const PvGame *game = self->game;
  PvRun run = { .start_ns = self->now_ns,
                .thread = self->thread,
                .end = game->is_preempted ? PV_RUN_END_PREEMPTED : PV_RUN_END_WAITING };
  gint64 sleep_ns;

  pv_builder_begin (self->builder, self->track, self->now_ns, intern (self, "Loop"));
  for (guint i = 0; i < PV_GAME_MAX_SYSTEMS; i++)
    if (game->cost_ns[i] > 0)
      {
        self->drift[i] = CORRELATION * self->drift[i]
                         + sqrt (1 - CORRELATION * CORRELATION) * draw_normal (self->random);
        play_zone (self, self->sites[i],
                   llround (game->cost_ns[i] * (1 + game->spread * self->drift[i]))
                       + (is_hitch && i == 0 ? HITCH_NS : 0));
      }
  self->now_ns += game->loop_cost_ns;
  run.end_ns = self->now_ns;
  if (game->has_scheduling)
    pv_builder_add_run (self->builder, &run);

  sleep_ns = MAX (run.start_ns + game->period_ns - self->now_ns, 0);
  if (game->hides_sleep)
    self->now_ns += sleep_ns;
  else if (sleep_ns > 0)
    play_zone (self, intern (self, "Sleep"), sleep_ns);
  pv_builder_end (self->builder, self->track, self->now_ns, NULL);
}

PvSnapshot *
pv_game_play (const PvGame *self, guint32 seed)
{
  g_autoptr (PvBuilder) builder = pv_builder_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Player player = { .game = self, .builder = builder, .random = random };

  player.thread = pv_builder_intern_thread (builder, pv_builder_intern_process (builder, "1"), "1");
  player.track = pv_builder_intern_track (builder, PV_TRACK_ZONES, player.thread, 0);
  for (guint i = 0; i < PV_GAME_MAX_SYSTEMS; i++)
    {
      g_autofree char *name = g_strdup_printf ("System %u", i);

      player.sites[i] = intern (&player, name);
      player.drift[i] = draw_normal (random);
    }

  for (guint frame = 0; frame <= self->n_frames; frame++)
    {
      if (!self->has_no_marks)
        pv_builder_mark_frame (builder, player.thread, player.now_ns);
      if (frame < self->n_frames)
        play_frame (&player, self->hitch_period > 0 && (frame + 1) % self->hitch_period == 0);
    }
  if (self->has_scheduling)
    pv_builder_add_run (builder, &(PvRun){ .start_ns = player.now_ns,
                                           .end_ns = player.now_ns + 1,
                                           .thread = player.thread,
                                           .end = PV_RUN_END_WAITING });
  return pv_builder_finish (builder);
}
