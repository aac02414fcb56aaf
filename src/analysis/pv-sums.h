/* Captures that hold sums (aggregates) instead of timed zones. Any thread may call these. */
#pragma once

#include "analysis/pv-scope.h"

/* Whether SNAPSHOT has sums, or came from a report that happens to have no rows. */
gboolean pv_sums_are_expected (const PvSnapshot *snapshot);
/* Whether it also has nothing with a time, and so no timeline, frames or ranges. */
gboolean pv_sums_are_all (const PvSnapshot *snapshot);
/* Fails, saying that WHAT (such as "--frames") needs times, when there are only sums. */
gboolean pv_sums_require_times (const PvSnapshot *snapshot, const char *what, GError **error);
/* Whether the sums form call trees per thread. If not, they are a flat list of names. */
gboolean pv_sums_are_nested (const PvSnapshot *snapshot);

/* Sums cannot be cut, so a scope that leaves out part of the capture's time has none. */
gboolean pv_sums_is_in_scope (const PvSnapshot *snapshot, const PvScope *scope,
                              const PvAggregate *aggregate);
/* For each aggregate, its total less its children's and at least 0; or PV_AMOUNT_UNKNOWN. */
gint64 *pv_sums_dup_self (const PvSnapshot *snapshot);
