/* What there is to say about one span, as translated plain text. */
#pragma once

#include "model/pv-pick.h"

typedef struct
{
  const char *label;
  char *value;
} PvFact;

typedef struct
{
  PvSnapshot *snapshot;
  const PvSite *site; /* NULL for a span of the scheduler */
  char *title;
  GArray *facts; /* of PvFact */
} PvSpanFacts;

/* It may read the disk, so keep it off the main thread. */
PvSpanFacts *pv_span_facts_new (PvSnapshot *snapshot, const PvPick *span,
                                GCancellable *cancellable);
void pv_span_facts_free (PvSpanFacts *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvSpanFacts, pv_span_facts_free)
