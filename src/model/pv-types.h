/* The records that a capture is made of. Times are nanoseconds on the source's own clock.
 *
 * The values of these enums are stored in .pvcap files: add at the end, and never renumber.
 */
#pragma once

#include <glib.h>

/* "No such site, thread, process or track". */
#define PV_NONE G_MAXUINT32

/* Times lie within ±PV_MAX_TIME_NS (146 years), so the difference of two cannot overflow. */
#define PV_MAX_TIME_NS ((G_GINT64_CONSTANT (1) << 62) - 1)
#define PV_MAX_DEPTH 8192
#define PV_MAX_THREADS 100000
#define PV_MAX_CORES 4096
#define PV_MAX_SITES (1 << 24)
#define PV_MAX_TRACKS (1 << 20)
/* Longer names are cut, and longer notes are left out and counted. */
#define PV_MAX_NAME_BYTES 4096
#define PV_MAX_NOTE_BYTES (1 << 20)

/* Half open: start_ns <= t < end_ns. */
typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
} PvRange;

#define PV_RANGE_ALL ((PvRange){ -PV_MAX_TIME_NS, PV_MAX_TIME_NS + 1 })

/* Sums of times from outside stop at the largest value instead of wrapping. */
static inline gint64
pv_add_saturated (gint64 sum, gint64 addend)
{
  gint64 result;

  if (G_UNLIKELY (__builtin_add_overflow (sum, addend, &result)))
    return addend < 0 ? -G_MAXINT64 : G_MAXINT64;
  return result;
}

/* Counts stop at the same value, so that they can be shown as signed numbers. */
static inline guint64
pv_add_counts (guint64 sum, guint64 addend)
{
  return MIN (MIN (sum, (guint64) G_MAXINT64) + MIN (addend, (guint64) G_MAXINT64),
              (guint64) G_MAXINT64);
}

/* In a snapshot every string is valid UTF-8, never NULL, and interned: equal strings of one
 * capture are equal pointers. */
typedef struct
{
  const char *name;
  const char *group;
  const char *detail; /* shown beside a generic name, but not part of it */
  const char *file;
  guint32 line;
  guint32 color; /* 0xRRGGBB, or 0 to choose one from the name */
  const char *description;
} PvSite;

typedef struct
{
  const char *source_id;
  const char *name;
  gint64 sort_index;
} PvProcess;

typedef struct
{
  const char *source_id; /* unique in its process */
  const char *name;      /* empty when unknown: see pv_snapshot_dup_thread_label() */
  gint64 system_id;      /* the kernel's thread id, or 0 */
  gint64 sort_index;
  guint32 process;
  gboolean folded; /* bookkeeping of the producer, which views hide at first */
} PvThread;

/* Several system ids may stand for one thread. */
typedef struct
{
  gint64 system_id;
  guint32 thread;
} PvSystemId;

/* All timed data is in tracks. A track is a sequence of properly nested spans, each with a key. */
typedef enum
{
  PV_TRACK_ZONES,    /* owner: thread; index: lane, past 0 for overlapping zones; key: site */
  PV_TRACK_SCHEDULE, /* owner: thread; key: a run key with the core; written by add_run */
  PV_TRACK_CORE,     /* owner: core; key: a run key with the thread; written by add_run */
  PV_TRACK_COUNTER,  /* owner: process; index and key: site; spans are samples with a value */
  PV_TRACK_INSTANTS, /* owner: thread, or PV_NONE; key: site; spans take no time */
  PV_TRACK_MESSAGES, /* the same, and the note is plain text */
  PV_TRACK_ASYNC,    /* owner: process; index: lane; key: site */
  PV_N_TRACK_KINDS
} PvTrackKind;

typedef struct
{
  PvTrackKind kind;
  guint32 owner;
  guint32 index;
} PvTrack;

typedef enum
{
  PV_RUN_END_UNKNOWN,
  PV_RUN_END_PREEMPTED,
  PV_RUN_END_WAITING,
} PvRunEnd;

/* A thread on a core. */
typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
  guint32 thread;
  guint32 core;
  PvRunEnd end;
  gboolean follows_loss; /* what the thread did since its previous run is unknown */
} PvRun;

/* A schedule track holds the thread's runs and, between them, "off" spans that keep the core and
 * the end of the run before. Where it has no span, nothing is known. */
static inline guint32
pv_run_key_new (guint32 core_or_thread, PvRunEnd end, gboolean is_off)
{
  return core_or_thread << 3 | (is_off ? 4U : 0U) | (guint32) end;
}

static inline guint32
pv_run_key_get_id (guint32 key)
{
  return key >> 3;
}

static inline PvRunEnd
pv_run_key_get_end (guint32 key)
{
  return (PvRunEnd) (key & 3);
}

static inline gboolean
pv_run_key_is_off (guint32 key)
{
  return (key & 4) != 0;
}

/* What only some spans have. All zero is an ordinary span. */
typedef struct
{
  const char *text; /* a JSON object of arguments, or a message; unchecked, unterminated bytes */
  guint32 text_length;
  guint32 extra_calls; /* further calls that the source folded into this zone */
  gboolean unclosed;   /* its end was never recorded */
} PvNote;

/* An arrow between the zones that enclose two moments. */
typedef struct
{
  gint64 from_ns;
  gint64 to_ns;
  guint32 from_thread;
  guint32 to_thread;
  guint32 site;
  gboolean to_next_zone; /* it points at the first zone to start at or after to_ns */
} PvFlow;

typedef enum
{
  PV_GAP_DROPPED,       /* the program could not keep these events */
  PV_GAP_LOST_SWITCHES, /* the kernel could not keep these context switches */
  PV_GAP_NOT_RECEIVED,  /* nobody was recording, or the viewer was too slow */
  PV_GAP_DAMAGED,       /* this part of the file cannot be read */
  PV_GAP_LET_GO,        /* the spans went to stay within the disk budget; frames and totals stay */
  PV_GAP_NOT_COPIED,    /* let go before this copy was made, which has the frames but no totals */
  PV_N_GAP_KINDS
} PvGapKind;

/* Whether the spans went for the disk budget, in this capture or in the one that it copies. */
static inline gboolean
pv_gap_kind_is_for_budget (PvGapKind kind)
{
  return kind == PV_GAP_LET_GO || kind == PV_GAP_NOT_COPIED;
}

typedef struct
{
  PvRange range;
  guint64 n_events; /* 0 when unknown */
  guint32 thread;   /* PV_NONE for all threads */
  PvGapKind kind;
} PvGap;

/* What was wrong with the input and did not keep the rest from loading. */
typedef enum
{
  PV_IRREGULAR_UNCLOSED,
  PV_IRREGULAR_STRAY_END,
  PV_IRREGULAR_OVERLAPPING,
  PV_IRREGULAR_CUT_OFF,
  PV_IRREGULAR_MALFORMED,
  PV_IRREGULAR_UNKNOWN_RECORD,
  PV_IRREGULAR_TIME_REVERSED,
  PV_IRREGULAR_TOO_DEEP,
  PV_IRREGULAR_NOTE_TOO_LONG,
  PV_IRREGULAR_DAMAGED_BLOCK,
  PV_IRREGULAR_INCOMPLETE_RUN,
  PV_IRREGULAR_UNMATCHED_LINK,
  PV_IRREGULAR_LOST_PARENT,
  PV_N_IRREGULARITIES
} PvIrregularity;

/* A node of a source that has only sums. A parent comes before its children. */
typedef struct
{
  guint64 calls;
  gint64 total; /* with children; in PV_PROPERTY_UNIT */
  guint32 thread;
  guint32 parent; /* an index among the aggregates, or PV_NONE */
  guint32 site;
} PvAggregate;

/* Facts about the whole capture, as text that does not depend on the locale. */
typedef struct
{
  const char *key;
  const char *value;
} PvProperty;

/* The id of the format or protocol that the data first came in. */
#define PV_PROPERTY_FORMAT "format"
#define PV_PROPERTY_PROGRAM "program"
/* "cycles" when aggregates are not nanoseconds. */
#define PV_PROPERTY_UNIT "unit"
/* How runs were found: "exact" context switches, the core at "zone-edges", or "sampled". */
#define PV_PROPERTY_RUN_METHOD "run-method"
/* Why the method is not exact: "forbidden", "locked-memory", "unsupported" or "disabled". */
#define PV_PROPERTY_RUN_REFUSAL "run-refusal"
/* "system" when core lanes hold every program's threads, so that the rest is idle time. */
#define PV_PROPERTY_RUN_SCOPE "run-scope"
#define PV_PROPERTY_CORE_COUNT "core-count"
#define PV_PROPERTY_FRAME_MARKER "frame-marker"
/* For a source with no frame marks: the name of the thread whose outermost zones are the frames. */
#define PV_PROPERTY_FRAME_THREAD "frame-thread"
/* For a source that counts ticks or cycles: the rate that made them nanoseconds, and whether it is
 * from the "file", the "user", or "assumed". */
#define PV_PROPERTY_TICK_RATE "ticks-per-second"
#define PV_PROPERTY_TICK_RATE_SOURCE "tick-rate-source"
/* "unknown" when aggregates have no nesting, and so no self time. */
#define PV_PROPERTY_SELF_TIME "self-time"
/* "true" while a program's profiler has all its groups turned off. */
#define PV_PROPERTY_GROUPS_OFF "groups-off"
/* A browser's pages, a line each with the title, a tab and the URL; and the one that is traced. */
#define PV_PROPERTY_PAGES "pages"
#define PV_PROPERTY_PAGE "page"
/* "on" or "off": under this key for profiling as a whole, and with ":GROUP" after it for a group.
 */
#define PV_PROPERTY_SWITCH "switch"
/* What one zone costs the profiled program, and the CPU time of its profiler's own thread. */
#define PV_PROPERTY_ZONE_COST_PS "zone-cost-ps"
#define PV_PROPERTY_PROFILER_CPU_NS "profiler-cpu-ns"
/* The time in which that CPU time was spent: 0 when unknown, the capture's length if unset. */
#define PV_PROPERTY_PROFILER_PERIOD_NS "profiler-period-ns"
