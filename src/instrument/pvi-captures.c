#include "instrument/pvi-captures.h"

#include "instrument/profviewer.h"
#include "instrument/pvi-clock.h"
#include "instrument/pvi-records.h"
#include "instrument/pvi-sink.h"

#include <pthread.h>
#include <stdatomic.h>

/* The program's requests leave room for the trigger's, and one sink is the output. */
#define N_CAPTURES (PVI_MAX_SINKS - 1)
#define MAX_REQUESTS 8

/* Runs reach the stream this long after the events beside them. */
#define SETTLE_NS (20 * PVI_NS_PER_MS)

/* More than the error in turning an event's ticks into nanoseconds. */
#define EDGE_NS 50000

typedef enum
{
  STATE_FREE,
  STATE_OPENING,
  STATE_AWAITING_FRAME,
  STATE_READY,
  STATE_WRITING,
  STATE_SETTLED, /* the next batch is its last */
} State;

/* Whoever takes a free one owns it until it is open; from then on the library's thread does. */
typedef struct
{
  _Atomic State state;
  _Atomic int64_t to_ns;
  PviCut cut;
  PviSink sink;
} Capture;

static Capture captures[N_CAPTURES];

/* Held by requests and by stopping, so the library's thread never waits for it while it runs. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool accepting;
static Capture *continuous;

static void
forget_in_child (void)
{
  pthread_mutex_init (&lock, NULL);
  accepting = false;
  continuous = NULL;
  for (size_t i = 0; i < N_CAPTURES; i++)
    captures[i].state = STATE_FREE;
}

static void
watch_forks (void)
{
  pthread_atfork (NULL, NULL, forget_in_child);
}

void
pvi_captures_start (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once (&once, watch_forks);
  pthread_mutex_lock (&lock);
  accepting = true;
  pthread_mutex_unlock (&lock);
}

static int
open_capture (const char *path, size_t n_usable, Capture **capture)
{
  for (size_t i = 0; i < n_usable; i++)
    if (atomic_compare_exchange_strong (&captures[i].state, &(State){ STATE_FREE }, STATE_OPENING))
      {
        int result = pvi_sink_open (&captures[i].sink, path);

        captures[i].to_ns = INT64_MAX;
        if (result < 0)
          captures[i].state = STATE_FREE;
        else
          *capture = &captures[i];
        return result;
      }
  return -EBUSY;
}

void
pvi_captures_add (const char *path, int64_t from_ns, int64_t to_ns)
{
  Capture *capture = NULL;
  int result = open_capture (path, N_CAPTURES, &capture);

  if (capture == NULL)
    {
      pvi_sink_report (path, strerror (-result));
      return;
    }

  capture->cut = (PviCut){ .from_ns = from_ns };
  capture->to_ns = to_ns;
  capture->state = STATE_READY;
}

/* The caller records nothing close to an edge, so each of its events falls on the right side. */
static int64_t
keep_clear (void)
{
  int64_t until_ns = pvi_now_ns () + EDGE_NS;

  while (pvi_now_ns () < until_ns)
    continue;
  return until_ns;
}

static int
request (const char *path, State state)
{
  Capture *capture = NULL;
  int result;

  if (path == NULL)
    return -EINVAL;

  pthread_mutex_lock (&lock);
  if (!accepting)
    result = -ENOTCONN;
  else if (state == STATE_READY && continuous != NULL)
    result = -EALREADY;
  else
    result = open_capture (path, MAX_REQUESTS, &capture);

  if (capture != NULL)
    {
      capture->cut = (PviCut){ .from_ns = keep_clear () };
      capture->state = state;
      if (state == STATE_READY)
        continuous = capture;
      keep_clear ();
    }
  pthread_mutex_unlock (&lock);
  return result;
}

int
profviewer_capture_frame (const char *path)
{
  return request (path, STATE_AWAITING_FRAME);
}

int
profviewer_capture_begin (const char *path)
{
  return request (path, STATE_READY);
}

int
profviewer_capture_end (void)
{
  int result = -EINVAL;

  pthread_mutex_lock (&lock);
  if (continuous != NULL)
    {
      continuous->to_ns = keep_clear ();
      continuous = NULL;
      keep_clear ();
      result = 0;
    }
  pthread_mutex_unlock (&lock);
  return result;
}

static void
find_frame (Capture *capture, const PviHistory *history)
{
  uint64_t n_marks = pvi_history_count_marks (history);
  uint64_t mark = n_marks;

  while (mark > pvi_history_get_first_mark (history)
         && pvi_history_get_mark_ns (history, mark - 1) >= capture->cut.from_ns)
    mark--;

  if (mark + 1 < n_marks)
    {
      capture->cut.from_ns = pvi_history_get_mark_ns (history, mark);
      capture->to_ns = pvi_history_get_mark_ns (history, mark + 1);
      capture->state = STATE_READY;
    }
}

static void
begin_writing (Capture *capture, const PviHistory *history)
{
  capture->cut.from_ns = MAX (capture->cut.from_ns, pvi_history_get_start_ns (history));
  capture->cut.to_ns = capture->to_ns;
  pvi_history_replay (history, &capture->cut, &capture->sink.backlog);
  capture->state = STATE_WRITING;
}

static void
complete (Capture *capture)
{
  int64_t now_ns = pvi_now_ns (), to_ns = capture->to_ns;

  pvi_cut_end (&capture->cut, &capture->sink.backlog);
  PVI_WRITE_RECORD (&capture->sink.backlog, PV_WIRE_RECORD_GOODBYE, MIN (to_ns, now_ns));
  pvi_sink_close (&capture->sink);
  capture->state = STATE_FREE;
}

static void
update (Capture *capture, const PviHistory *history, const PviBuffer *batch)
{
  if (capture->state == STATE_READY)
    {
      begin_writing (capture, history);
    }
  else
    {
      capture->cut.to_ns = capture->to_ns;
      capture->sink.backlog.failed |= batch->failed;
      if (!batch->failed)
        pvi_cut_pass (&capture->cut, batch->bytes, batch->size, &capture->sink.backlog);
    }
  pvi_sink_flush (&capture->sink);

  if (capture->state == STATE_SETTLED)
    complete (capture);
  else if (pvi_now_ns () - SETTLE_NS > capture->cut.to_ns)
    capture->state = STATE_SETTLED;
}

int64_t
pvi_captures_update (const PviHistory *history, const PviBuffer *batch)
{
  int64_t keep_ns = INT64_MAX;

  for (Capture *capture = captures; capture < captures + N_CAPTURES; capture++)
    {
      State state = capture->state;

      if (state == STATE_AWAITING_FRAME)
        {
          find_frame (capture, history);
          state = capture->state;
        }

      if (state == STATE_AWAITING_FRAME)
        keep_ns = MIN (keep_ns, capture->cut.from_ns);
      else if (state >= STATE_READY)
        update (capture, history, batch);
    }
  return keep_ns;
}

void
pvi_captures_stop (const PviHistory *history)
{
  pthread_mutex_lock (&lock);
  accepting = false;
  continuous = NULL;
  for (Capture *capture = captures; capture < captures + N_CAPTURES; capture++)
    {
      if (capture->state == STATE_AWAITING_FRAME || capture->state == STATE_READY)
        begin_writing (capture, history);
      if (capture->state != STATE_FREE)
        complete (capture);
    }
  pthread_mutex_unlock (&lock);
}
