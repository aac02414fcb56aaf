/* Copies of the sites that have been used. They last as long as the process, so they outlive a
 * shared object that is unloaded. Any thread; no lock, allocation or system call. */

#pragma once

#include "instrument/profviewer.h"

/* The part of a site's id field that is not its group. */
#define PVI_SITE_MASK ((UINT32_C (1) << PV_GROUP_SHIFT_) - 1)

typedef struct PviSite PviSite;

struct PviSite
{
  const PviSite *older;
  uint32_t size;
  uint8_t payload[]; /* of its SITE record */
};

/* Call before anything is registered. Returns 0 or a negative errno. */
int pvi_sites_init (void);

/* Zeroed memory that is never freed, or NULL when there is no more. */
void *pvi_sites_allocate (size_t size);

/* Copies SITE under NAME. Returns its id in the stream, or 0 when there is no room for more. */
uint32_t pvi_sites_add (const ProfviewerSite *site, const char *name);

/* Sets the id field of SITE unless another thread was first, and returns the field. */
uint32_t pvi_sites_publish_id (ProfviewerSite *site, uint32_t id);

/* Copies SITE and returns its new id field, or 0 when there is no room for more sites. */
uint32_t pvi_sites_register (ProfviewerSite *site);

/* The id of SITE in the stream, or 0 when there is no room for more sites. */
static inline uint32_t
pvi_sites_get_id (ProfviewerSite *site)
{
  uint32_t id = __atomic_load_n (&site->id, __ATOMIC_ACQUIRE);

  return (__builtin_expect (id == 0, 0) ? pvi_sites_register (site) : id) & PVI_SITE_MASK;
}

/* A site is in this list before its id is in any ring. */
const PviSite *pvi_sites_get_newest (void);
