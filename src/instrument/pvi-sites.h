/* Copies of the sites that have been used. They last as long as the process, so they outlive a
 * shared object that is unloaded. Any thread; no lock, allocation or system call. */

#pragma once

#include "instrument/profviewer.h"

typedef struct PviSite PviSite;

struct PviSite
{
  const PviSite *older;
  uint32_t size;
  uint8_t payload[]; /* of its SITE record */
};

/* Call before anything is registered. Returns 0 or a negative errno. */
int pvi_sites_init (void);

/* Gives SITE its id, or returns 0 when there is no room for more sites. */
uint32_t pvi_sites_register (ProfviewerSite *site);

/* A site is in this list before its id is in any ring. */
const PviSite *pvi_sites_get_newest (void);
