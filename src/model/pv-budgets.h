/* How much memory the process, and how much disk each spool, may use. Safe on any thread. */
#pragma once

#include <glib.h>

#define PV_MIB ((guint64) 1 << 20)
#define PV_GIB ((guint64) 1 << 30)

#define PV_DEFAULT_MEMORY_BUDGET PV_GIB
#define PV_DEFAULT_DISK_BUDGET (16 * PV_GIB)

/* Half of the memory is for the chunk cache and for what is charged. The other half is left to
 * the toolkit, to work in progress and to malloc's slack. */
#define PV_CACHE_SHARE(memory_bytes) ((memory_bytes) / 2)

/* The cache shrinks before this returns. */
void pv_budgets_set_memory (guint64 bytes);
guint64 pv_budgets_get_memory (void);

/* A spool reads this as it grows, so a change takes effect at its next write. */
void pv_budgets_set_disk (guint64 bytes);
guint64 pv_budgets_get_disk (void);

/* Accounts for long-lived memory that grows with a capture: the cache makes room for it. Give back
 * what was charged when it is freed. */
void pv_budgets_charge (gsize bytes);
void pv_budgets_refund (gsize bytes);
gsize pv_budgets_get_charged (void);

/* Lets malloc reuse the memory of decoded chunks, which it would hand back to the system and fault
 * in again. Call it first in main(). */
void pv_budgets_tune_allocator (void);
