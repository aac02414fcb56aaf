/* Spreads a loop over worker threads. One thread owns the pool, and works along with them. */
#pragma once

#include <stdint.h>

typedef struct PvJobPool PvJobPool;

/* Handles the items from FIRST up to END. */
typedef void (*PvJobFunc) (void *data, uint32_t first, uint32_t end);

/* NULL when memory or threads run out. */
PvJobPool *pv_job_pool_new (uint32_t n_workers);
void pv_job_pool_free (PvJobPool *self);

/* Returns when all N_ITEMS are done. */
void pv_job_pool_run (PvJobPool *self, PvJobFunc func, void *data, uint32_t n_items);
