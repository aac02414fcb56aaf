#include "instrument/pvi-names.h"

#include "instrument/pvi-groups.h"
#include "instrument/pvi-sites.h"
#include "instrument/pvi-text.h"

#include <stdatomic.h>

/* The table is never more than half full, so every probe ends. */
#define N_SLOTS (2 * PROFVIEWER_MAX_NAMES)

typedef struct
{
  uint32_t key;
  uint32_t id;
  char text[];
} Name;

static _Atomic (const Name *) slots[N_SLOTS];
static _Atomic uint32_t n_names;
static _Atomic uint32_t n_places;
static ProfviewerSite overflow = { .size = sizeof overflow, .name = PROFVIEWER_OVERFLOW_NAME };

uint32_t
pvi_names_get_key (ProfviewerSite *place)
{
  uint32_t key = __atomic_load_n (&place->id, __ATOMIC_ACQUIRE);

  if (key != 0)
    return key;
  return pvi_sites_publish_id (place, pvi_groups_intern (place->group) << PV_GROUP_SHIFT_
                                          | (atomic_fetch_add (&n_places, 1) % PVI_SITE_MASK + 1));
}

/* FNV-1a, folded because its low bits mix poorly. */
static uint32_t
hash_name (uint32_t key, const char *text, size_t length)
{
  uint32_t hash = (2166136261u ^ key) * 16777619u;

  for (size_t i = 0; i < length; i++)
    hash = (hash ^ (uint8_t) text[i]) * 16777619u;
  return hash ^ hash >> 16;
}

static bool
reserve_name (void)
{
  uint32_t count = atomic_load (&n_names);

  do
    if (count == PROFVIEWER_MAX_NAMES)
      return false;
  while (!atomic_compare_exchange_weak (&n_names, &count, count + 1));
  return true;
}

static const Name *
make_name (const ProfviewerSite *place, uint32_t key, const char *text, size_t length)
{
  Name *name = reserve_name () ? pvi_sites_allocate (sizeof (Name) + length + 1) : NULL;

  if (name == NULL)
    return NULL;

  memcpy (name->text, text, length);
  name->text[length] = '\0';
  name->key = key;
  name->id = pvi_sites_add (place, name->text);
  return name;
}

uint32_t
pvi_names_intern (ProfviewerSite *place, const char *name)
{
  const char *text = name != NULL ? name : "";
  size_t length = pvi_text_measure (text, PROFVIEWER_MAX_NAME_LENGTH);
  uint32_t key = pvi_names_get_key (place);
  const Name *made = NULL;

  for (uint32_t i = hash_name (key, text, length) % N_SLOTS;; i = (i + 1) % N_SLOTS)
    {
      const Name *found = atomic_load (&slots[i]);

      if (found == NULL)
        {
          made = made != NULL ? made : make_name (place, key, text, length);
          if (made == NULL)
            return pvi_sites_get_id (&overflow);
          if (atomic_compare_exchange_strong (&slots[i], &found, made))
            return made->id;
        }

      if (found->key == key && strncmp (found->text, text, length) == 0
          && found->text[length] == '\0')
        {
          /* Another thread was first with the same name, which counts once. */
          if (made != NULL)
            atomic_fetch_sub (&n_names, 1);
          return found->id;
        }
    }
}
