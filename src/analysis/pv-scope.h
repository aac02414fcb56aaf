/* The part of a capture that an analysis covers. Immutable, so any thread may use one.
 *
 * Wherever a scope is read, NULL stands for the whole capture.
 */
#pragma once

#include "model/pv-snapshot.h"

typedef struct
{
  PvRange range;
  guint32 *threads; /* ascending, or NULL for all */
  guint32 n_threads;
} PvScope;

/* THREADS is copied, and may be NULL for all. */
PvScope *pv_scope_new (PvRange range, const guint32 *threads, guint32 n_threads);
PvScope *pv_scope_copy (const PvScope *self);
void pv_scope_free (PvScope *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvScope, pv_scope_free)

gboolean pv_scope_equal (const PvScope *self, const PvScope *other);
PvRange pv_scope_get_range (const PvScope *self);
gboolean pv_scope_has_thread (const PvScope *self, guint32 thread);
/* Whether TRACK holds zones of one of the scope's threads. */
gboolean pv_scope_has_zones (const PvScope *self, const PvTrack *track);
/* How many frames lie wholly inside; FIRST is the first of them. */
guint32 pv_scope_find_frames (const PvScope *self, const PvSnapshot *snapshot, guint32 *first);

/* A scope as a user types it. Each member may be NULL; together they narrow one another. */
typedef struct
{
  const char *frames; /* "A:B" from 0 with B excluded, "A:", ":B", or "A" for one frame */
  const char *from;   /* durations from the capture's start */
  const char *to;
  const char *const *threads; /* names or ids, ending with NULL */
} PvScopeRequest;

/* Finds the mistakes that show without a capture. */
gboolean pv_scope_request_check (const PvScopeRequest *request, GError **error);
/* Fails, naming what there is, when the request selects nothing. */
PvScope *pv_scope_resolve (PvSnapshot *snapshot, const PvScopeRequest *request, GError **error);
