/* Finds a span for a document off the main thread. The answer is dropped if the document has by
 * then moved on to another capture. */
#pragma once

#include "ui/pv-document.h"

/* Called on another thread. FALSE when there is no such span. */
typedef gboolean (*PvSpanFindFunc) (PvSnapshot *snapshot, gconstpointer input, PvPick *span);

/* Reveals the span that FIND finds. INPUT is copied. */
void pv_span_lookup_reveal (PvDocument *document, PvSpanFindFunc find, gconstpointer input,
                            gsize size);
/* Reveals the whole of a span that an analysis saw cut to its range. */
void pv_span_lookup_reveal_whole (PvDocument *document, const PvPick *part);
/* Gives a selected span that was open the end that it has in the document's snapshot. */
void pv_span_lookup_grow_selection (PvDocument *document);
