/* A snapshot's gaps together with the stretches that its spool has let go, which keep growing while
 * the snapshot is held. Any thread may use one. */
#pragma once

#include "model/pv-let-go.h"

typedef struct PvGapList PvGapList;

PvGapList *pv_gap_list_new (void);
void pv_gap_list_free (PvGapList *self);

/* The *N_GAPS RECORDED gaps, which like EXTENT are the same in every call, and then the stretches
 * of LET_GO inside EXTENT. The result lives as long as SELF. */
const PvGap *pv_gap_list_join (PvGapList *self, const PvGap *recorded, guint32 *n_gaps,
                               PvLetGo *let_go, PvRange extent);
