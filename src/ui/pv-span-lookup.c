#include "ui/pv-span-lookup.h"

#include "ui/pv-lookups.h"

typedef struct
{
  PvDocument *document; /* owns the queue */
  PvSnapshot *snapshot;
  PvSpanFindFunc find;
  gpointer input;
  PvPick span;
  gboolean found;
} SpanLookup;

static void
free_lookup (gpointer data)
{
  SpanLookup *self = data;

  pv_snapshot_unref (self->snapshot);
  g_free (self->input);
  g_free (self);
}

static void
find_span (gpointer data)
{
  SpanLookup *self = data;

  self->found = self->find (self->snapshot, self->input, &self->span);
}

static gboolean
has_answer (const SpanLookup *self)
{
  const PvSnapshot *shown = pv_document_get_snapshot (self->document);

  return self->found && shown != NULL && pv_snapshot_is_same_capture (shown, self->snapshot);
}

/* A document has a queue of each NAME, in which only the latest request counts. */
static void
start (PvDocument *document, const char *name, const PvLookupClass *klass, PvSpanFindFunc find,
       gpointer input)
{
  SpanLookup *self = g_new (SpanLookup, 1);

  *self = (SpanLookup){ .document = document,
                        .snapshot = pv_snapshot_ref (pv_document_get_snapshot (document)),
                        .find = find,
                        .input = input };
  if (g_object_get_data (G_OBJECT (document), name) == NULL)
    g_object_set_data_full (G_OBJECT (document), name, pv_lookups_new (),
                            (GDestroyNotify) pv_lookups_free);
  pv_lookups_replace (g_object_get_data (G_OBJECT (document), name), klass, self);
}

static void
reveal (gpointer data)
{
  const SpanLookup *self = data;

  if (has_answer (self))
    pv_document_reveal_span (self->document, &self->span);
}

void
pv_span_lookup_reveal (PvDocument *document, PvSpanFindFunc find, gconstpointer input, gsize size)
{
  static const PvLookupClass klass = { find_span, reveal, free_lookup };

  start (document, "pv-reveal-lookups", &klass, find, g_memdup2 (input, size));
}

static gboolean
find_whole (PvSnapshot *snapshot, gconstpointer part, PvPick *span)
{
  *span = pv_pick_find_whole (snapshot, part);
  return TRUE;
}

void
pv_span_lookup_reveal_whole (PvDocument *document, const PvPick *part)
{
  pv_span_lookup_reveal (document, find_whole, part, sizeof *part);
}

static gboolean
find_again (PvSnapshot *snapshot, gconstpointer input, PvPick *span)
{
  const PvPick *old = input;

  return pv_pick_at (snapshot, old->track, old->depth, old->start_ns, span);
}

static void
grow (gpointer data)
{
  const SpanLookup *self = data;
  const PvPick *selected = pv_document_get_selected_span (self->document);

  if (has_answer (self) && selected != NULL && pv_pick_is_same (selected, &self->span))
    pv_document_set_selected_span (self->document, &self->span);
}

void
pv_span_lookup_grow_selection (PvDocument *document)
{
  static const PvLookupClass klass = { find_span, grow, free_lookup };
  const PvPick *span = pv_document_get_selected_span (document);

  if (span != NULL && span->unclosed)
    start (document, "pv-grow-lookups", &klass, find_again, g_memdup2 (span, sizeof *span));
}
