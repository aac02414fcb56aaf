#include "instrument/pvi-sites.h"

#include "instrument/pvi-groups.h"
#include "instrument/pvi-text.h"
#include "wire/pv-wire.h"

#include <stdatomic.h>
#include <sys/mman.h>

/* Address space: only the pages that get used take memory. */
#define ARENA_SIZE ((size_t) 64 << 20)
#define N_TEXTS 5
#define GROUP_TEXT 3

static uint8_t *arena;
static _Atomic size_t arena_used;
static _Atomic uint32_t n_ids;
static _Atomic (const PviSite *) newest;

int
pvi_sites_init (void)
{
  void *memory;

  if (arena != NULL)
    return 0;

  memory = mmap (NULL, ARENA_SIZE, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    return -errno;
  arena = memory;
  return 0;
}

void *
pvi_sites_allocate (size_t size)
{
  size_t offset = atomic_load (&arena_used);

  size = (size + 7) & ~(size_t) 7;
  do
    if (size > ARENA_SIZE - offset)
      return NULL;
  while (!atomic_compare_exchange_weak (&arena_used, &offset, offset + size));

  return arena + offset;
}

/* The smallest copy takes over 64 bytes, so the arena fills before the ids run out. */
_Static_assert(ARENA_SIZE / (sizeof (PviSite) + (3 + N_TEXTS) * PV_WIRE_MAX_VARINT_SIZE)
                   < PV_WIRE_MAX_SITE_ID,
               "site ids must fit the protocol");

uint32_t
pvi_sites_add (const ProfviewerSite *site, const char *name)
{
  const char *texts[N_TEXTS] = { name, site->file, site->function, site->group, site->description };
  size_t sizes[N_TEXTS];
  size_t size = (3 + N_TEXTS) * PV_WIRE_MAX_VARINT_SIZE;
  uint32_t id;
  PviSite *copy;
  uint8_t *at;

  for (int i = 0; i < N_TEXTS; i++)
    {
      texts[i] = texts[i] != NULL ? texts[i] : "";
      sizes[i] = pvi_text_measure (texts[i], i == GROUP_TEXT ? PVI_GROUP_NAME_SIZE - 1
                                                             : PV_WIRE_MAX_STRING_SIZE);
      size += sizes[i];
    }

  copy = pvi_sites_allocate (sizeof (PviSite) + size);
  if (copy == NULL)
    return 0;

  id = atomic_fetch_add (&n_ids, 1) + 1;
  at = pv_wire_put_varint (copy->payload, id);
  at = pv_wire_put_varint (at, site->line);
  at = pv_wire_put_varint (at, site->color);
  for (int i = 0; i < N_TEXTS; i++)
    at = pv_wire_put_string (at, texts[i], sizes[i]);
  copy->size = (uint32_t) (at - copy->payload);

  copy->older = atomic_load (&newest);
  while (!atomic_compare_exchange_weak (&newest, &copy->older, copy))
    continue;
  return id;
}

uint32_t
pvi_sites_publish_id (ProfviewerSite *site, uint32_t id)
{
  uint32_t winner = 0;

  if (!__atomic_compare_exchange_n (&site->id, &winner, id, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
    return winner;
  return id;
}

uint32_t
pvi_sites_register (ProfviewerSite *site)
{
  uint32_t id = pvi_sites_add (site, site->name);

  if (id == 0)
    return 0;

  /* Of two threads that race here, one leaves a copy that nothing refers to. */
  return pvi_sites_publish_id (site, pvi_groups_intern (site->group) << PV_GROUP_SHIFT_ | id);
}

const PviSite *
pvi_sites_get_newest (void)
{
  return atomic_load (&newest);
}
