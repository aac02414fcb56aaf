/* What there is to say about one span or name, as translated plain text. */
#pragma once

#include "ui/inspector/pv-facts.h"

typedef enum
{
  PV_SECTION_MAIN,
  PV_SECTION_PLACE,
  PV_SECTION_ARGUMENTS,
  /* The facts of the rest have targets. */
  PV_SECTION_JUMPS,
  PV_SECTION_PARENT,
  PV_SECTION_CHILDREN,
  PV_N_SECTIONS
} PvSection;

typedef struct
{
  PvSnapshot *snapshot;
  const PvSite *site; /* NULL for a span of the scheduler */
  char *title;
  gint64 call_ns;     /* of a zone, shared among folded calls; else PV_AMOUNT_UNKNOWN */
  gboolean has_calls; /* it is a zone or a name */
  gboolean has_more_children;
  GArray *sections[PV_N_SECTIONS]; /* of PvFact */
} PvSpanFacts;

/* It may read the disk, so keep it off the main thread. */
PvSpanFacts *pv_span_facts_new (PvSnapshot *snapshot, const PvPick *span,
                                GCancellable *cancellable);
/* About the first site with the interned NAME; NULL if there is none. */
PvSpanFacts *pv_span_facts_new_for_name (PvSnapshot *snapshot, const char *name);
void pv_span_facts_free (PvSpanFacts *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvSpanFacts, pv_span_facts_free)
