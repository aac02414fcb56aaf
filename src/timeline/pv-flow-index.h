/* Finds the flows that begin or end in a stretch of time. It follows one capture as it grows. */
#pragma once

#include "model/pv-snapshot.h"

typedef struct PvFlowIndex PvFlowIndex;

PvFlowIndex *pv_flow_index_new (void);
void pv_flow_index_free (PvFlowIndex *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvFlowIndex, pv_flow_index_free)

/* The PvFlows with an end on THREAD in RANGE, in the capture's order. They are kept until the next
 * call, which costs nothing if it asks the same. Another question skips whole blocks of flows. */
const GArray *pv_flow_index_find (PvFlowIndex *self, const PvSnapshot *snapshot, guint32 thread,
                                  PvRange range);
