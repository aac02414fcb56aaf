#include "instrument/pvi-collector.h"

#include "instrument/pvi-encoder.h"
#include "instrument/pvi-groups.h"
#include "instrument/pvi-records.h"
#include "instrument/pvi-text.h"

#include <stdlib.h>
#include <sys/param.h>

/* An event is stamped a moment before it can be read, so the newest ones are not settled. */
#define SETTLE_DELAY_NS (8 * PVI_NS_PER_MS)
#define WATERMARK_STEP_NS (4 * PVI_NS_PER_MS)
#define ALIVE_STEP_NS (50 * PVI_NS_PER_MS)
#define CALIBRATION_NS 200000

typedef struct Track Track;

struct Track
{
  Track *next;
  uint64_t exit_ticks;
  char name[PVI_NAME_SIZE];
  PviEncoder encoder;
};

struct PviBookmark
{
  int64_t time_ns;
  const PviSite *newest_site;
  size_t n_threads;
  uint64_t threads[]; /* the living ones, in the order of the tracks */
};

static struct
{
  char program[PVI_NAME_SIZE];
  PviRefusal refusal;
  PviClock clock;
  PviRunLog runs;
  const PviSite *newest_site; /* of those that have been written */
  PviThread *arrivals;        /* oldest first, waiting for a track */
  Track *tracks;
  uint64_t n_threads;
  int64_t collected_ns; /* when the last collection began */
  int64_t told_ns;      /* the latest time in an event or an ALIVE */
} collector;

static void
calibrate (void)
{
  PviClockSample first = pvi_clock_sample ();

  while (pvi_now_ns () - first.ns < CALIBRATION_NS)
    continue;
  pvi_clock_init (&collector.clock, first, pvi_clock_sample ());
}

int
pvi_collector_prepare (const char *program, size_t ring_bytes, bool use_switches)
{
  int result = pvi_sites_init ();

  if (result < 0)
    return result;

  if (collector.runs.buffer.bytes == NULL)
    {
      if (!pvi_buffer_init (&collector.runs.buffer))
        return -ENOMEM;
      pvi_clock_choose_source ();
      calibrate ();
    }

  pvi_text_copy (collector.program, sizeof collector.program, program);
  collector.refusal = (PviRefusal){ PV_WIRE_REFUSAL_DISABLED, 0 };
  if (use_switches)
    pvi_switches_free (pvi_switches_new (&collector.refusal));
  return pvi_threads_configure (ring_bytes, use_switches);
}

static void
write_scheduling (PviBuffer *out, uint64_t thread, PviRefusal refusal)
{
  PVI_WRITE_RECORD (out, PV_WIRE_RECORD_SCHEDULING, thread,
                    refusal.refusal == PV_WIRE_REFUSAL_NONE ? PV_WIRE_METHOD_SWITCHES
                                                            : PV_WIRE_METHOD_ZONE_EDGES,
                    refusal.refusal, refusal.error);
}

static void
write_track (const Track *track, PviBuffer *out)
{
  const PviThread *thread = track->encoder.thread;

  pvi_write_thread (out, track->encoder.id, thread->system_id, track->name);
  if (thread->refusal.refusal != collector.refusal.refusal)
    write_scheduling (out, track->encoder.id, thread->refusal);
}

static void
fetch_name (Track *track)
{
  PviThread *thread = track->encoder.thread;

  pthread_mutex_lock (&thread->name_lock);
  memcpy (track->name, thread->name, sizeof track->name);
  thread->renamed = false;
  pthread_mutex_unlock (&thread->name_lock);
}

static void
take_arrivals (void)
{
  PviThread **end = &collector.arrivals;

  while (*end != NULL)
    end = &(*end)->older;

  for (PviThread *thread = pvi_threads_take_new (), *older; thread != NULL; thread = older)
    {
      older = thread->older;
      thread->older = *end;
      *end = thread;
    }
}

/* Tracks stay in order of arrival, which is the order that viewers show. */
static void
add_tracks (PviBuffer *out)
{
  Track **end = &collector.tracks;

  take_arrivals ();
  while (*end != NULL)
    end = &(*end)->next;

  while (collector.arrivals != NULL)
    {
      Track *track = malloc (sizeof *track);

      if (track == NULL)
        return;

      track->next = NULL;
      pvi_encoder_init (&track->encoder, collector.arrivals, ++collector.n_threads,
                        &collector.runs);
      collector.arrivals = collector.arrivals->older;
      fetch_name (track);
      write_track (track, out);
      *end = track;
      end = &track->next;
    }
}

static void
mark_track (Track *track, PviBuffer *out)
{
  PviThread *thread = track->encoder.thread;

  /* First, so that the mark of an exited thread covers all that it wrote. */
  track->exit_ticks = thread->exit_ticks;
  pvi_encoder_mark (&track->encoder);

  if (thread->renamed)
    {
      fetch_name (track);
      pvi_write_thread (out, track->encoder.id, thread->system_id, track->name);
    }
}

static void
write_sites (const PviSite *newest, const PviSite *known, PviBuffer *out)
{
  for (const PviSite *site = newest; site != known; site = site->older)
    pvi_write_site (out, site);
}

static void
add_switch (const PviSwitch *change, void *runs)
{
  pvi_runs_add_switch (runs, change);
}

static void
flush_runs (PviBuffer *out)
{
  PviBuffer *runs = &collector.runs.buffer;

  for (size_t i = 0; i < runs->size; i += PVI_BUFFER_ROOM)
    pvi_buffer_commit (out, mempcpy (pvi_buffer_reserve (out), runs->bytes + i,
                                     MIN (runs->size - i, PVI_BUFFER_ROOM)));
  out->failed |= runs->failed;
  pvi_buffer_reset (runs);
}

static void
drain_track (Track *track, PviBuffer *out, PviBuffer *digest)
{
  PviEncoder *encoder = &track->encoder;

  pvi_encoder_drain (encoder, &collector.clock, out, digest);
  collector.told_ns = MAX (collector.told_ns, encoder->time_ns);
  if (encoder->thread->switches != NULL)
    pvi_switches_read (encoder->thread->switches, add_switch, &encoder->runs);
}

static void
end_track (Track *track, PviBuffer *out)
{
  PviEncoder *encoder = &track->encoder;
  int64_t exit_ns = pvi_clock_to_ns (&collector.clock, track->exit_ticks);

  exit_ns = MAX (exit_ns, encoder->time_ns);
  pvi_runs_close (&encoder->runs, exit_ns, PV_WIRE_RUN_UNKNOWN);
  flush_runs (out);
  PVI_WRITE_RECORD (out, PV_WIRE_RECORD_THREAD_END, encoder->id, exit_ns);
  pvi_thread_free (encoder->thread);
  free (track);
}

static void
settle_runs (int64_t horizon_ns, PviBuffer *out)
{
  int64_t watermark_ns = horizon_ns;

  for (Track *track = collector.tracks; track != NULL; track = track->next)
    {
      int64_t settled_ns = pvi_runs_settle (&track->encoder.runs, horizon_ns);

      watermark_ns = MIN (watermark_ns, settled_ns);
    }
  flush_runs (out);

  if (watermark_ns - collector.runs.watermark_ns >= WATERMARK_STEP_NS)
    {
      collector.runs.watermark_ns = watermark_ns;
      PVI_WRITE_RECORD (out, PV_WIRE_RECORD_WATERMARK, watermark_ns);
    }
}

/* Without it, a zone that a thread is stuck in would seem to end at the last event. */
static void
show_life (int64_t horizon_ns, PviBuffer *out)
{
  if (horizon_ns - collector.told_ns < ALIVE_STEP_NS)
    return;

  collector.told_ns = horizon_ns;
  PVI_WRITE_RECORD (out, PV_WIRE_RECORD_ALIVE, horizon_ns);
}

static void
end_stream (PviBuffer *out)
{
  int64_t now_ns = pvi_now_ns ();

  for (Track *track = collector.tracks; track != NULL; track = track->next)
    pvi_runs_close (&track->encoder.runs, now_ns, PV_WIRE_RUN_UNKNOWN);
  flush_runs (out);
  PVI_WRITE_RECORD (out, PV_WIRE_RECORD_GOODBYE, now_ns);
}

void
pvi_collector_collect (PviBuffer *out, PviBuffer *digest, bool last)
{
  PviClockSample now = pvi_clock_sample ();
  const PviSite *newest_site;

  pvi_clock_correct (&collector.clock, now);
  collector.collected_ns = now.ns;
  add_tracks (out);
  for (Track *track = collector.tracks; track != NULL; track = track->next)
    mark_track (track, out);

  newest_site = pvi_sites_get_newest ();
  write_sites (newest_site, collector.newest_site, out);
  collector.newest_site = newest_site;
  pvi_groups_write_switches (out, false);

  for (Track **link = &collector.tracks; *link != NULL;)
    {
      Track *track = *link;

      drain_track (track, out, digest);
      if (track->exit_ticks != 0)
        {
          *link = track->next;
          end_track (track, out);
        }
      else
        {
          link = &track->next;
        }
    }

  if (last)
    {
      end_stream (out);
      return;
    }

  settle_runs (now.ns - SETTLE_DELAY_NS, out);
  show_life (now.ns - SETTLE_DELAY_NS, out);
}

void
pvi_collector_introduce (PviBuffer *out)
{
  pvi_write_hello (out, collector.program, pvi_now_ns ());
  write_scheduling (out, 0, collector.refusal);
  write_sites (collector.newest_site, NULL, out);
  pvi_groups_write_switches (out, true);

  for (const Track *track = collector.tracks; track != NULL; track = track->next)
    {
      write_track (track, out);
      pvi_encoder_write_open_zones (&track->encoder, out);
    }
}

PviBookmark *
pvi_collector_dup_bookmark (void)
{
  PviBookmark *bookmark;
  size_t n_threads = 0;

  for (const Track *track = collector.tracks; track != NULL; track = track->next)
    n_threads++;

  bookmark = malloc (sizeof *bookmark + n_threads * sizeof bookmark->threads[0]);
  if (bookmark == NULL)
    return NULL;

  bookmark->time_ns = MAX (collector.collected_ns, collector.told_ns);
  bookmark->newest_site = collector.newest_site;
  bookmark->n_threads = 0;
  for (const Track *track = collector.tracks; track != NULL; track = track->next)
    bookmark->threads[bookmark->n_threads++] = track->encoder.id;
  return bookmark;
}

static void
end_missed_threads (const PviBookmark *bookmark, int64_t time_ns, PviBuffer *out)
{
  const Track *track = collector.tracks;

  for (size_t i = 0; i < bookmark->n_threads; i++)
    if (track != NULL && track->encoder.id == bookmark->threads[i])
      track = track->next;
    else
      PVI_WRITE_RECORD (out, PV_WIRE_RECORD_THREAD_END, bookmark->threads[i], time_ns);
}

static void
reopen_zones (PviEncoder *encoder, int64_t time_ns, PviBuffer *out)
{
  /* An event that was stamped but not yet readable must not come before these. */
  encoder->time_ns = MAX (encoder->time_ns, time_ns);

  for (uint32_t i = 0; i < encoder->depth; i++)
    PVI_WRITE_RECORD (out, PV_WIRE_RECORD_EVENTS, encoder->id,
                      MAX (encoder->open[i].start_ns, time_ns), PV_WIRE_TAG_BEGIN,
                      encoder->open[i].site);
}

void
pvi_collector_resume (const PviBookmark *bookmark, PviBuffer *out)
{
  int64_t to_ns = MAX (collector.collected_ns, bookmark->time_ns);

  PVI_WRITE_RECORD (out, PV_WIRE_RECORD_SKIP, bookmark->time_ns, to_ns);
  write_sites (collector.newest_site, bookmark->newest_site, out);
  pvi_groups_write_switches (out, true);
  end_missed_threads (bookmark, to_ns, out);

  for (Track *track = collector.tracks; track != NULL; track = track->next)
    {
      write_track (track, out);
      reopen_zones (&track->encoder, to_ns, out);
    }
}
