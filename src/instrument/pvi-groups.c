#include "instrument/pvi-groups.h"

#include "instrument/pvi-records.h"
#include "instrument/pvi-text.h"

#include <stdatomic.h>

/* More than PROFVIEWER_MAX_GROUPS, because a thread that loses a race leaves an entry unused. */
#define N_ENTRIES (sizeof profviewer_off_)

typedef struct
{
  char name[PVI_GROUP_NAME_SIZE];
  _Atomic uint32_t color;
  atomic_bool changed;
} Group;

uint8_t profviewer_off_[1 << (32 - PV_GROUP_SHIFT_)];

static Group entries[N_ENTRIES];
static _Atomic uint32_t n_entries = 1;
static _Atomic uint32_t
    known[PROFVIEWER_MAX_GROUPS]; /* indices of entries, filled from the front */

static uint32_t
claim_entry (const char *name)
{
  uint32_t index = atomic_load (&n_entries);

  do
    if (index == N_ENTRIES)
      return 0;
  while (!atomic_compare_exchange_weak (&n_entries, &index, index + 1));

  pvi_text_copy (entries[index].name, PVI_GROUP_NAME_SIZE, name);
  entries[index].changed = true;
  return index;
}

static bool
is_whole (const char *name)
{
  return name == NULL || name[0] == '\0';
}

uint32_t
pvi_groups_intern (const char *name)
{
  char cut[PVI_GROUP_NAME_SIZE];
  uint32_t claimed = 0;

  if (is_whole (name))
    return 0;

  pvi_text_copy (cut, sizeof cut, name);
  for (size_t i = 0; i < PROFVIEWER_MAX_GROUPS; i++)
    {
      uint32_t index = atomic_load (&known[i]);

      if (index == 0)
        {
          claimed = claimed != 0 ? claimed : claim_entry (cut);
          if (claimed == 0 || atomic_compare_exchange_strong (&known[i], &index, claimed))
            return claimed;
        }
      if (strcmp (entries[index].name, cut) == 0)
        return index;
    }
  return 0;
}

static void
set_switch (uint32_t index, bool enabled)
{
  if (__atomic_exchange_n (&profviewer_off_[index], !enabled, __ATOMIC_SEQ_CST) == enabled)
    entries[index].changed = true;
}

void
profviewer_set_enabled (int enabled)
{
  set_switch (0, enabled != 0);
}

void
profviewer_set_group_enabled (const char *group, int enabled)
{
  uint32_t index = pvi_groups_intern (group);

  if (index != 0 || is_whole (group))
    set_switch (index, enabled != 0);
}

void
profviewer_set_group_color (const char *group, uint32_t rgb)
{
  uint32_t index = pvi_groups_intern (group);
  uint32_t color = PROFVIEWER_RGB (rgb & 0xffffff);

  if (index != 0 && atomic_exchange (&entries[index].color, color) != color)
    entries[index].changed = true;
}

static void
write_switch (PviBuffer *out, uint32_t index, bool always)
{
  Group *group = &entries[index];
  uint8_t *at;

  if (!always && !atomic_exchange (&group->changed, false))
    return;

  at = pvi_record_begin (out, PV_WIRE_RECORD_SWITCH);
  at = pv_wire_put_varint (at, !__atomic_load_n (&profviewer_off_[index], __ATOMIC_SEQ_CST));
  at = pv_wire_put_varint (at, group->color);
  pvi_record_end (out, pv_wire_put_string (at, group->name, strlen (group->name)));
}

void
pvi_groups_write_switches (PviBuffer *out, bool all)
{
  write_switch (out, 0, all);
  for (size_t i = 0; i < PROFVIEWER_MAX_GROUPS && known[i] != 0; i++)
    write_switch (out, known[i], all);
}
