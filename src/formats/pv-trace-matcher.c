#include "formats/pv-trace-matcher.h"

/* Stands for an end with no arguments. */
#define NO_END_TAG 0

typedef struct
{
  guint32 n_open;
  guint32 last_forced; /* an index in `forced`, plus 1; or 0 */
} NameState;

/* A span that was closed along with one around it, and waits for its own end. */
typedef struct
{
  const PvListedSpan *begin;
  guint32 end_tag;
  guint32 next; /* of the same name, as in NameState */
} Forced;

struct PvTraceMatcher
{
  PvTraceNames *names;
  PvNoteStore *notes;
  GArray *name_states;
  GPtrArray *open;
  GArray *forced;
  gint64 forced_ns;
  GString *text;
  PvSpanList *spans;
};

PvTraceMatcher *
pv_trace_matcher_new (PvTraceNames *names, PvNoteStore *notes)
{
  PvTraceMatcher *self = g_new0 (PvTraceMatcher, 1);

  self->names = names;
  self->notes = notes;
  self->name_states = g_array_new (FALSE, TRUE, sizeof (NameState));
  self->open = g_ptr_array_new ();
  self->forced = g_array_new (FALSE, FALSE, sizeof (Forced));
  self->text = g_string_new (NULL);
  return self;
}

void
pv_trace_matcher_free (PvTraceMatcher *self)
{
  g_array_unref (self->name_states);
  g_ptr_array_unref (self->open);
  g_array_unref (self->forced);
  g_string_free (self->text, TRUE);
  g_free (self);
}

static guint32
get_label (const PvTraceMatcher *self, const PvListedSpan *mark)
{
  return pv_note_store_get_key (self->notes, mark->tag) >> 2;
}

static guint32
get_name_id (const PvTraceMatcher *self, const PvListedSpan *mark)
{
  return pv_trace_names_get_name_id (self->names, get_label (self, mark));
}

static NameState *
get_state (PvTraceMatcher *self, guint32 name_id)
{
  if (G_UNLIKELY (name_id >= self->name_states->len))
    g_array_set_size (self->name_states, name_id + 1);
  return &g_array_index (self->name_states, NameState, name_id);
}

/* Joins the two marks' objects of arguments. */
static guint32
add_note (PvTraceMatcher *self, guint32 site, guint32 begin_tag, guint32 end_tag, gboolean unclosed)
{
  PvNote first;
  PvNote second;

  pv_note_store_get (self->notes, begin_tag, &first);
  pv_note_store_get (self->notes, end_tag, &second);
  g_string_truncate (self->text, 0);
  g_string_append_len (self->text, first.text, first.text_length);
  g_string_append_len (self->text, second.text, second.text_length);
  if (first.text_length > 0 && second.text_length > 0)
    {
      self->text->str[first.text_length] = ',';
      g_string_erase (self->text, first.text_length - 1, 1);
    }

  return pv_note_store_add (
      self->notes, site,
      &(PvNote){ .text = self->text->str, .text_length = self->text->len, .unclosed = unclosed });
}

static void
add_span (PvTraceMatcher *self, const PvListedSpan *begin, gint64 end_ns, guint32 end_tag,
          gboolean unclosed)
{
  guint32 tag = pv_trace_names_get_site (self->names, get_label (self, begin));

  if (unclosed || begin->tag >= PV_TAG_HAS_NOTE || end_tag >= PV_TAG_HAS_NOTE)
    tag = add_note (self, tag, begin->tag, end_tag, unclosed);
  pv_span_list_add (self->spans, &(PvListedSpan){ begin->start_ns, end_ns, tag, begin->rank });
}

static const PvListedSpan *
pop_open (PvTraceMatcher *self, guint32 *name_id)
{
  const PvListedSpan *begin = g_ptr_array_steal_index_fast (self->open, self->open->len - 1);

  *name_id = get_name_id (self, begin);
  get_state (self, *name_id)->n_open--;
  return begin;
}

static void
add_forced_spans (PvTraceMatcher *self)
{
  for (guint i = 0; i < self->forced->len; i++)
    {
      const Forced *forced = &g_array_index (self->forced, Forced, i);

      get_state (self, get_name_id (self, forced->begin))->last_forced = 0;
      add_span (self, forced->begin, self->forced_ns, forced->end_tag, FALSE);
    }
  g_array_set_size (self->forced, 0);
}

static void
force_closed (PvTraceMatcher *self, const PvListedSpan *begin, NameState *state, gint64 time_ns)
{
  Forced forced = { begin, NO_END_TAG, state->last_forced };

  g_array_append_val (self->forced, forced);
  state->last_forced = self->forced->len;
  self->forced_ns = time_ns;
}

static gboolean
match_end (PvTraceMatcher *self, const PvListedSpan *end)
{
  guint32 wanted = get_name_id (self, end);
  NameState *state = get_state (self, wanted);

  if (wanted != PV_TRACE_NAMELESS && state->last_forced != 0)
    {
      Forced *forced = &g_array_index (self->forced, Forced, state->last_forced - 1);

      forced->end_tag = end->tag;
      state->last_forced = forced->next;
      return TRUE;
    }
  if ((wanted == PV_TRACE_NAMELESS ? self->open->len : state->n_open) == 0)
    return FALSE;

  for (;;)
    {
      guint32 name_id;
      const PvListedSpan *begin = pop_open (self, &name_id);

      if (wanted == PV_TRACE_NAMELESS || name_id == wanted)
        {
          add_span (self, begin, end->start_ns, end->tag, FALSE);
          return TRUE;
        }
      force_closed (self, begin, get_state (self, name_id), end->start_ns);
    }
}

guint64
pv_trace_matcher_match (PvTraceMatcher *self, const PvSpanList *marks, gint64 last_ns,
                        PvSpanList *spans)
{
  guint64 n_strays = 0;
  guint32 name_id;

  self->spans = spans;
  for (gsize i = 0; i < marks->length; i++)
    {
      PvListedSpan *mark = &marks->spans[i];
      PvTraceMarkKind kind = pv_note_store_get_key (self->notes, mark->tag) & 3;

      if (self->forced->len > 0 && mark->start_ns != self->forced_ns)
        add_forced_spans (self);

      if (kind == PV_TRACE_MARK_BEGIN)
        {
          g_ptr_array_add (self->open, mark);
          get_state (self, get_name_id (self, mark))->n_open++;
        }
      else if (kind == PV_TRACE_MARK_INSTANT)
        add_span (self, mark, mark->start_ns, NO_END_TAG, FALSE);
      else if (!match_end (self, mark))
        n_strays++;
    }

  add_forced_spans (self);
  while (self->open->len > 0)
    add_span (self, pop_open (self, &name_id), last_ns, NO_END_TAG, TRUE);
  return n_strays;
}
