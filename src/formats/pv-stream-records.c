#include "formats/pv-stream-records.h"

/* The pieces of a run are joined up to this length, so that a busy thread still shows up live. */
#define MAX_JOINED_RUN_NS (250 * 1000 * 1000)
#define MAX_WAITING_SAMPLES 65536

typedef struct
{
  guint32 site; /* PV_NONE while the id is undefined */
  guint32 counter_track;
  char *name;
} Site;

typedef struct
{
  guint32 thread;
  guint32 zone_track;
  guint32 n_skipped; /* open zones that began after the last frame */
  gboolean has_run;
  PvRun run; /* the pieces so far */
} Thread;

typedef struct
{
  gint64 time_ns;
  double value;
  guint32 track;
} Sample;

struct PvStreamRecords
{
  PvBuilder *builder;
  GArray *sites;
  GHashTable *threads;
  GArray *samples;     /* threads share counters, so samples wait for a watermark to be sorted */
  gint64 watermark_ns; /* 0 before the first */
  gint64 last_run_end_ns;
  gboolean has_news;
  guint32 process;
  guint32 message_site;
  guint64 n_marks_to_find;
  guint64 n_marks_to_add;
  gint64 last_mark_ns;
  gint64 cutoff_ns;
};

static void
clear_site (gpointer site)
{
  g_free (((Site *) site)->name);
}

PvStreamRecords *
pv_stream_records_new (PvBuilder *builder, guint32 max_frames)
{
  PvStreamRecords *self = g_new0 (PvStreamRecords, 1);

  self->builder = builder;
  self->sites = g_array_new (FALSE, FALSE, sizeof (Site));
  g_array_set_clear_func (self->sites, clear_site);
  self->threads = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->samples = g_array_new (FALSE, FALSE, sizeof (Sample));
  self->message_site = PV_NONE;
  self->n_marks_to_find = self->n_marks_to_add = max_frames > 0 ? max_frames + 1ULL : G_MAXUINT64;
  self->cutoff_ns = PV_MAX_TIME_NS;
  return self;
}

void
pv_stream_records_free (PvStreamRecords *self)
{
  g_array_unref (self->sites);
  g_hash_table_unref (self->threads);
  g_array_unref (self->samples);
  g_free (self);
}

static inline gint64
read_number (PvWireReader *reader, gint64 max)
{
  guint64 value = pv_wire_read_varint (reader);

  if (G_LIKELY (value <= (guint64) max))
    return (gint64) value;

  pv_wire_reader_fail (reader);
  return 0;
}

static char *
read_string (PvWireReader *reader)
{
  PvWireReader text = pv_wire_read_sized (reader);

  return g_strndup ((const char *) text.next, pv_wire_reader_get_left (&text));
}

static inline Site *
read_site (PvStreamRecords *self, PvWireReader *reader)
{
  guint64 id = pv_wire_read_varint (reader);
  Site *site = id < self->sites->len ? &g_array_index (self->sites, Site, id) : NULL;

  return site != NULL && site->site != PV_NONE ? site : NULL;
}

static Thread *
read_thread (PvStreamRecords *self, PvWireReader *reader)
{
  return g_hash_table_lookup (self->threads, GUINT_TO_POINTER (read_number (reader, G_MAXUINT32)));
}

/* Moves TIME_NS on to the event. FALSE when there is none, or its time is out of range. */
static inline gboolean
read_head (PvWireReader *reader, gint64 *time_ns, PvWireTag *tag)
{
  guint64 head = pv_wire_read_varint (reader);

  /* Both terms are below 2^62. */
  *time_ns += (gint64) (head >> PV_WIRE_TAG_BITS);
  *tag = head & PV_WIRE_TAG_MASK;
  return *time_ns <= PV_MAX_TIME_NS && !reader->failed;
}

static gboolean
read_hello (PvStreamRecords *self, PvWireReader *reader)
{
  g_autofree char *pid = g_strdup_printf ("%" G_GUINT64_FORMAT, pv_wire_read_varint (reader));
  gint64 n_cores = read_number (reader, G_MAXUINT32);
  g_autofree char *core_count = g_strdup_printf ("%u", (guint) MIN (n_cores, PV_MAX_CORES));
  G_GNUC_UNUSED gint64 time_ns = read_number (reader, PV_MAX_TIME_NS);
  g_autofree char *program = read_string (reader);

  if (reader->failed)
    return FALSE;

  self->process = pv_builder_intern_process (self->builder, pid);
  pv_builder_set_process_name (self->builder, self->process, program);
  pv_builder_set_property (self->builder, PV_PROPERTY_PROGRAM, program);
  if (n_cores > 0)
    pv_builder_set_property (self->builder, PV_PROPERTY_CORE_COUNT, core_count);
  return TRUE;
}

static gboolean
define_site (PvStreamRecords *self, PvWireReader *reader)
{
  static const Site undefined = { .site = PV_NONE, .counter_track = PV_NONE };
  gint64 id = read_number (reader, PV_WIRE_MAX_SITE_ID);
  gint64 line = read_number (reader, G_MAXUINT32);
  guint32 color = pv_wire_read_varint (reader) & 0xffffff;
  g_autofree char *name = read_string (reader);
  g_autofree char *file = read_string (reader);
  G_GNUC_UNUSED PvWireReader function = pv_wire_read_sized (reader);
  g_autofree char *group = read_string (reader);
  g_autofree char *description = read_string (reader);
  PvSite definition = { name, group, NULL, file, (guint32) line, color, description };
  Site *site;

  if (reader->failed)
    return FALSE;

  while (self->sites->len <= id)
    g_array_append_val (self->sites, undefined);

  site = &g_array_index (self->sites, Site, id);
  clear_site (site);
  *site = (Site){ pv_builder_intern_site (self->builder, &definition), PV_NONE,
                  g_steal_pointer (&name) };
  return TRUE;
}

static gboolean
define_thread (PvStreamRecords *self, PvWireReader *reader)
{
  guint id = read_number (reader, G_MAXUINT32);
  gint64 system_id = read_number (reader, G_MAXINT64);
  g_autofree char *name = read_string (reader);
  Thread *thread = g_hash_table_lookup (self->threads, GUINT_TO_POINTER (id));

  if (reader->failed)
    return FALSE;

  if (thread == NULL)
    {
      /* The kernel reuses its ids, so they cannot tell threads apart. */
      g_autofree char *source_id = g_strdup_printf ("%u", id);

      thread = g_new0 (Thread, 1);
      thread->thread = pv_builder_intern_thread (self->builder, self->process, source_id);
      thread->zone_track =
          pv_builder_intern_track (self->builder, PV_TRACK_ZONES, thread->thread, 0);
      g_hash_table_insert (self->threads, GUINT_TO_POINTER (id), thread);
      if (system_id != 0)
        pv_builder_add_system_id (self->builder, thread->thread, system_id);
    }

  pv_builder_set_thread_name (self->builder, thread->thread, name);
  return TRUE;
}

static gboolean
end_thread (PvStreamRecords *self, PvWireReader *reader)
{
  static const PvNote unclosed = { .unclosed = TRUE };
  Thread *thread = read_thread (self, reader);
  gint64 time_ns = read_number (reader, PV_MAX_TIME_NS);

  if (thread == NULL || reader->failed)
    return FALSE;

  for (guint32 n = pv_builder_get_depth (self->builder, thread->zone_track); n > 0; n--)
    pv_builder_end (self->builder, thread->zone_track, time_ns, &unclosed);
  return TRUE;
}

static int
compare_samples (gconstpointer a, gconstpointer b)
{
  gint64 first_ns = ((const Sample *) a)->time_ns;
  gint64 second_ns = ((const Sample *) b)->time_ns;

  return (first_ns > second_ns) - (first_ns < second_ns);
}

static void
add_samples (PvStreamRecords *self, gint64 until_ns)
{
  guint n_added = 0;

  g_array_sort (self->samples, compare_samples);
  for (; n_added < self->samples->len; n_added++)
    {
      const Sample *sample = &g_array_index (self->samples, Sample, n_added);

      if (sample->time_ns > until_ns)
        break;
      pv_builder_add_sample (self->builder, sample->track, sample->time_ns, sample->value);
    }

  g_array_remove_range (self->samples, 0, n_added);
}

static gboolean
read_counter (PvStreamRecords *self, gint64 time_ns, PvWireReader *reader)
{
  Site *site = read_site (self, reader);
  Sample sample = { .time_ns = time_ns, .value = pv_wire_read_f64 (reader) };

  if (site == NULL || reader->failed)
    return FALSE;

  /* One name is one counter, wherever the program sets it. */
  if (site->counter_track == PV_NONE)
    site->counter_track = pv_builder_intern_track (
        self->builder, PV_TRACK_COUNTER, self->process,
        pv_builder_intern_site (self->builder, &(PvSite){ .name = site->name }));

  sample.track = site->counter_track;
  g_array_append_val (self->samples, sample);
  if (self->watermark_ns == 0 || self->samples->len >= MAX_WAITING_SAMPLES)
    add_samples (self, PV_MAX_TIME_NS);
  return TRUE;
}

static gboolean
read_message (PvStreamRecords *self, const Thread *thread, gint64 time_ns, PvWireReader *reader)
{
  PvWireReader text = pv_wire_read_sized (reader);
  PvNote note = { .text = (const char *) text.next, .text_length = text.end - text.next };
  guint32 track;

  if (reader->failed)
    return FALSE;

  if (self->message_site == PV_NONE)
    self->message_site = pv_builder_intern_site (self->builder, &(PvSite){ .name = "Message" });

  track = pv_builder_intern_track (self->builder, PV_TRACK_MESSAGES, thread->thread, 0);
  pv_builder_begin (self->builder, track, time_ns, self->message_site);
  pv_builder_end (self->builder, track, time_ns, &note);
  return TRUE;
}

static gboolean
read_drop (PvStreamRecords *self, const Thread *thread, gint64 time_ns, PvWireReader *reader)
{
  guint64 n_events = pv_wire_read_varint (reader);
  gint64 start_ns = time_ns - read_number (reader, time_ns);
  PvGap gap = { { start_ns, time_ns }, n_events, thread->thread, PV_GAP_DROPPED };

  if (!reader->failed && start_ns <= self->cutoff_ns)
    pv_builder_add_gap (self->builder, &gap);
  return !reader->failed;
}

static gboolean
read_other_event (PvStreamRecords *self, const Thread *thread, gint64 time_ns, guint64 kind,
                  PvWireReader payload)
{
  if (payload.failed)
    return FALSE;

  switch (kind)
    {
    case PV_WIRE_EVENT_FRAME:
      if (self->n_marks_to_add > 0)
        {
          self->n_marks_to_add--;
          pv_builder_mark_frame (self->builder, thread->thread, time_ns);
        }
      return TRUE;
    case PV_WIRE_EVENT_COUNTER:
      return time_ns > self->cutoff_ns || read_counter (self, time_ns, &payload);
    case PV_WIRE_EVENT_MESSAGE:
      return time_ns > self->cutoff_ns || read_message (self, thread, time_ns, &payload);
    case PV_WIRE_EVENT_DROP:
      return read_drop (self, thread, time_ns, &payload);
    default:
      pv_builder_count_irregular (self->builder, PV_IRREGULAR_UNKNOWN_RECORD, 1);
      return TRUE;
    }
}

/* The hot loop. READER is a copy, so that it can stay in registers. */
static gboolean
read_events (PvStreamRecords *self, PvWireReader reader)
{
  Thread *thread = read_thread (self, &reader);
  gint64 time_ns = read_number (&reader, PV_MAX_TIME_NS);
  gboolean sound = thread != NULL;
  PvWireTag tag;

  while (sound && reader.next < reader.end)
    if (!read_head (&reader, &time_ns, &tag))
      sound = FALSE;
    else if (tag == PV_WIRE_TAG_BEGIN)
      {
        const Site *site = read_site (self, &reader);

        sound = site != NULL && !reader.failed;
        if (G_UNLIKELY (time_ns > self->cutoff_ns))
          thread->n_skipped++;
        else if (sound)
          pv_builder_begin (self->builder, thread->zone_track, time_ns, site->site);
      }
    else if (tag == PV_WIRE_TAG_END)
      {
        if (G_UNLIKELY (thread->n_skipped > 0))
          thread->n_skipped--;
        else
          pv_builder_end (self->builder, thread->zone_track, time_ns, NULL);
      }
    else
      {
        guint64 kind = pv_wire_read_varint (&reader);

        sound = tag == PV_WIRE_TAG_OTHER
                && read_other_event (self, thread, time_ns, kind, pv_wire_read_sized (&reader));
      }

  return sound && !reader.failed;
}

gboolean
pv_stream_records_find_last_frame (PvStreamRecords *self, PvWireReader reader)
{
  G_GNUC_UNUSED guint64 thread = pv_wire_read_varint (&reader);
  gint64 time_ns = read_number (&reader, PV_MAX_TIME_NS);
  PvWireTag tag;

  while (read_head (&reader, &time_ns, &tag))
    {
      guint64 site_or_kind = tag != PV_WIRE_TAG_END ? pv_wire_read_varint (&reader) : 0;

      if (tag != PV_WIRE_TAG_OTHER || pv_wire_read_sized (&reader).failed
          || site_or_kind != PV_WIRE_EVENT_FRAME)
        continue;

      self->last_mark_ns = MAX (self->last_mark_ns, time_ns);
      if (--self->n_marks_to_find == 0)
        {
          self->cutoff_ns = self->last_mark_ns;
          return TRUE;
        }
    }

  return FALSE;
}

static void
flush_run (PvStreamRecords *self, Thread *thread)
{
  if (thread->has_run)
    pv_builder_add_run (self->builder, &thread->run);
  thread->has_run = FALSE;
}

static void
add_run (PvStreamRecords *self, Thread *thread, PvRun run, guint64 flags)
{
  static const PvRunEnd ends[PV_WIRE_RUN_END_MASK + 1] = {
    [PV_WIRE_RUN_PREEMPTED] = PV_RUN_END_PREEMPTED,
    [PV_WIRE_RUN_WAITING] = PV_RUN_END_WAITING,
  };

  run.thread = thread->thread;
  run.end = ends[flags & PV_WIRE_RUN_END_MASK];
  run.follows_loss = (flags & PV_WIRE_RUN_LOST_BEFORE) != 0;

  if (run.follows_loss && thread->run.end_ns > 0 && thread->run.end_ns <= run.start_ns)
    pv_builder_add_gap (
        self->builder,
        &(PvGap){ { thread->run.end_ns, run.start_ns }, 0, run.thread, PV_GAP_LOST_SWITCHES });

  if (thread->has_run && !run.follows_loss && thread->run.core == run.core
      && thread->run.end_ns == run.start_ns)
    {
      run.start_ns = thread->run.start_ns;
      run.follows_loss = thread->run.follows_loss;
    }
  else
    flush_run (self, thread);

  self->last_run_end_ns = MAX (self->last_run_end_ns, run.end_ns);
  thread->run = run;
  thread->has_run = TRUE;
  if ((flags & PV_WIRE_RUN_END_MASK) != PV_WIRE_RUN_CONTINUES
      || run.end_ns - run.start_ns >= MAX_JOINED_RUN_NS)
    flush_run (self, thread);
}

static gboolean
read_runs (PvStreamRecords *self, PvWireReader *reader)
{
  while (reader->next < reader->end)
    {
      Thread *thread = read_thread (self, reader);
      PvRun run = { .core = read_number (reader, PV_MAX_CORES - 1) };
      guint64 flags;

      run.start_ns = read_number (reader, PV_MAX_TIME_NS);
      run.end_ns = run.start_ns + read_number (reader, PV_MAX_TIME_NS - run.start_ns);
      flags = pv_wire_read_varint (reader);
      if (thread == NULL || reader->failed)
        return FALSE;

      if (run.start_ns <= self->cutoff_ns)
        add_run (self, thread, run, flags);
      else
        flush_run (self, thread);
    }

  return TRUE;
}

static gboolean
read_watermark (PvStreamRecords *self, PvWireReader *reader)
{
  gint64 time_ns = read_number (reader, PV_MAX_TIME_NS);

  if (reader->failed)
    return FALSE;

  self->has_news |= self->samples->len > 0 || self->watermark_ns <= self->last_run_end_ns;
  self->watermark_ns = time_ns;
  add_samples (self, time_ns);
  pv_builder_settle_runs (self->builder, MIN (time_ns, self->cutoff_ns));
  return TRUE;
}

/* One thread without the exact method makes the capture inexact, so the last word stands. */
static gboolean
read_scheduling (PvStreamRecords *self, PvWireReader *reader)
{
  static const char *const refusals[] = {
    [PV_WIRE_REFUSAL_PERMISSION] = "forbidden",
    [PV_WIRE_REFUSAL_LOCKED_MEMORY] = "locked-memory",
    [PV_WIRE_REFUSAL_DISABLED] = "disabled",
  };
  guint64 thread = pv_wire_read_varint (reader);
  guint64 method = pv_wire_read_varint (reader);
  guint64 refusal = pv_wire_read_varint (reader);
  const char *reason = refusal < G_N_ELEMENTS (refusals) ? refusals[refusal] : NULL;

  if (reader->failed)
    return FALSE;

  if (method == PV_WIRE_METHOD_SWITCHES && thread == 0)
    pv_builder_set_property (self->builder, PV_PROPERTY_RUN_METHOD, "exact");
  else if (method == PV_WIRE_METHOD_ZONE_EDGES)
    pv_builder_set_property (self->builder, PV_PROPERTY_RUN_METHOD, "zone-edges");

  if (refusal != PV_WIRE_REFUSAL_NONE)
    pv_builder_set_property (self->builder, PV_PROPERTY_RUN_REFUSAL,
                             reason != NULL ? reason : "unsupported");
  return TRUE;
}

static gboolean
read_goodbye (PvStreamRecords *self, PvWireReader *reader)
{
  gint64 time_ns = read_number (reader, PV_MAX_TIME_NS);

  if (!reader->failed)
    pv_builder_cover_time (self->builder, MIN (time_ns, self->cutoff_ns));
  return !reader->failed;
}

gboolean
pv_stream_records_read (PvStreamRecords *self, PvWireRecord kind, PvWireReader payload)
{
  self->has_news |= kind != PV_WIRE_RECORD_WATERMARK;

  switch (kind)
    {
    case PV_WIRE_RECORD_HELLO:
      return read_hello (self, &payload);
    case PV_WIRE_RECORD_SITE:
      return define_site (self, &payload);
    case PV_WIRE_RECORD_THREAD:
      return define_thread (self, &payload);
    case PV_WIRE_RECORD_THREAD_END:
      return end_thread (self, &payload);
    case PV_WIRE_RECORD_EVENTS:
      return read_events (self, payload);
    case PV_WIRE_RECORD_RUNS:
      return read_runs (self, &payload);
    case PV_WIRE_RECORD_WATERMARK:
      return read_watermark (self, &payload);
    case PV_WIRE_RECORD_SCHEDULING:
      return read_scheduling (self, &payload);
    case PV_WIRE_RECORD_GOODBYE:
      return read_goodbye (self, &payload);
    default:
      pv_builder_count_irregular (self->builder, PV_IRREGULAR_UNKNOWN_RECORD, 1);
      return TRUE;
    }
}

gboolean
pv_stream_records_take_news (PvStreamRecords *self)
{
  gboolean had_news = self->has_news;

  self->has_news = FALSE;
  return had_news;
}

void
pv_stream_records_drain (PvStreamRecords *self)
{
  GHashTableIter iter;
  gpointer thread;

  add_samples (self, PV_MAX_TIME_NS);
  g_hash_table_iter_init (&iter, self->threads);
  while (g_hash_table_iter_next (&iter, NULL, &thread))
    flush_run (self, thread);
}
