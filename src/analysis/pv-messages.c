#include "analysis/pv-messages.h"

#include "model/pv-walker.h"

#define MAX_TEXT_BYTES 1024

typedef struct
{
  PvSnapshot *snapshot;
  const GRegex *filter;
  GArray *messages;
  guint64 n_found;
  guint32 track;
  char *thread;
  guint64 last_key;
  gint64 last_ns;
} Listing;

static void
clear_message (gpointer data)
{
  PvMessage *message = data;

  g_free (message->thread);
  g_free (message->text);
}

static gint
compare_times (gconstpointer a, gconstpointer b)
{
  gint64 left_ns = ((const PvMessage *) a)->elapsed_ns;
  gint64 right_ns = ((const PvMessage *) b)->elapsed_ns;

  return (left_ns > right_ns) - (left_ns < right_ns);
}

static void
keep_latest (GArray *messages)
{
  g_array_sort (messages, compare_times);
  if (messages->len > PV_MAX_LISTED_MESSAGES)
    g_array_remove_range (messages, 0, messages->len - PV_MAX_LISTED_MESSAGES);
}

static char *
dup_text (const Listing *self, const PvSpan *span)
{
  const char *name = pv_snapshot_get_site (self->snapshot, span->key)->name;
  g_autofree char *note = NULL;

  if (span->text == NULL)
    return g_strdup (name);
  note = g_utf8_make_valid (span->text, MIN (span->text_length, MAX_TEXT_BYTES));
  if (pv_snapshot_get_track (self->snapshot, self->track)->kind == PV_TRACK_MESSAGES)
    return g_steal_pointer (&note);
  return g_strconcat (name, "  ", note, NULL);
}

static void
add_message (const PvSpan *span, gpointer data)
{
  Listing *self = data;
  g_autofree char *text = dup_text (self, span);
  PvMessage message = {
    .pick = { span->start_ns, span->end_ns, 0, self->track, span->depth, span->key, FALSE },
    .key = span->start_ns == self->last_ns
               ? self->last_key + 1
               : (guint64) span->start_ns * 0x9E3779B97F4A7C15U + ((guint64) self->track << 32),
    .elapsed_ns = span->start_ns - pv_snapshot_get_range (self->snapshot).start_ns,
  };

  self->last_key = message.key;
  self->last_ns = span->start_ns;
  if (self->filter != NULL && !g_regex_match (self->filter, text, 0, NULL)
      && !g_regex_match (self->filter, self->thread, 0, NULL))
    return;

  message.thread = g_strdup (self->thread);
  message.text = g_steal_pointer (&text);
  g_array_append_val (self->messages, message);
  self->n_found++;
  if (self->messages->len == 2 * PV_MAX_LISTED_MESSAGES)
    keep_latest (self->messages);
}

GArray *
pv_messages_list (PvSnapshot *snapshot, const PvScope *scope, const GRegex *filter,
                  guint64 *n_found, GCancellable *cancellable)
{
  g_autoptr (GArray) messages = g_array_new (FALSE, FALSE, sizeof (PvMessage));
  Listing self = { .snapshot = snapshot, .filter = filter, .messages = messages };

  g_array_set_clear_func (messages, clear_message);
  for (; self.track < pv_snapshot_get_n_tracks (snapshot); self.track++)
    {
      const PvTrack *track = pv_snapshot_get_track (snapshot, self.track);
      g_autofree char *thread = NULL;

      if ((track->kind != PV_TRACK_MESSAGES && track->kind != PV_TRACK_INSTANTS)
          || !pv_scope_has_thread (scope, track->owner))
        continue;
      self.thread = thread = track->owner != PV_NONE
                                 ? pv_snapshot_dup_thread_label (snapshot, track->owner)
                                 : g_strdup ("");
      self.last_ns = G_MININT64;
      if (!pv_snapshot_walk (snapshot, self.track, pv_scope_get_range (scope),
                             &(PvSpanVisitor){ NULL, add_message }, &self, cancellable))
        return NULL;
    }
  keep_latest (messages);
  *n_found = self.n_found;
  return g_steal_pointer (&messages);
}
