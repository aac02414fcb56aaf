/* The switches and colours of profiling as a whole and of each group. They last as long as the
 * process. No lock, allocation or system call. */

#pragma once

#include "instrument/pvi-buffer.h"

/* With its terminator. Longer names are cut. */
#define PVI_GROUP_NAME_SIZE 128

/* The group's index in profviewer_off_, or 0, which stands for the whole, when NAME is NULL or
 * empty or there are too many groups. Any thread. */
uint32_t pvi_groups_intern (const char *name);

/* SWITCH records for the whole and for each known group: ALL of them, or those that changed since
 * the last call without ALL. For the collector's thread. */
void pvi_groups_write_switches (PviBuffer *out, bool all);
