#include "ui/widgets/pv-row-order.h"

#define FEW_ENTRIES 48

typedef struct
{
  guint64 key;
  gpointer row;
} Entry;

typedef struct
{
  const PvColumn *column;
  guint64 flip; /* every bit, to reverse the order */
  Entry *spare;
} Sort;

static void
sort_few (Entry *entries, guint n_entries)
{
  for (guint i = 1; i < n_entries; i++)
    {
      Entry entry = entries[i];
      guint at = i;

      for (; at > 0 && entries[at - 1].key > entry.key; at--)
        entries[at] = entries[at - 1];
      entries[at] = entry;
    }
}

static void
distribute (const Entry *from, Entry *to, guint n_entries, guint shift)
{
  guint starts[257] = { 0 };

  for (guint i = 0; i < n_entries; i++)
    starts[(from[i].key >> shift & 0xff) + 1]++;
  for (guint i = 1; i < 256; i++)
    starts[i] += starts[i - 1];
  for (guint i = 0; i < n_entries; i++)
    to[starts[from[i].key >> shift & 0xff]++] = from[i];
}

/* A radix sort, over only the bytes in which the keys differ. */
static void
sort_many (Entry *entries, Entry *spare, guint n_entries)
{
  Entry *sorted = entries;
  guint64 differing = 0;

  for (guint i = 1; i < n_entries; i++)
    differing |= entries[i].key ^ entries[0].key;
  for (guint shift = 0; shift < 64; shift += 8)
    if ((differing >> shift & 0xff) != 0)
      {
        Entry *other = sorted == entries ? spare : entries;

        distribute (sorted, other, n_entries, shift);
        sorted = other;
      }
  if (sorted != entries)
    memcpy (entries, sorted, n_entries * sizeof (Entry));
}

static void
sort_by_part (const Sort *sort, Entry *entries, guint n_entries, guint part)
{
  for (guint i = 0; i < n_entries; i++)
    entries[i].key = pv_column_get_sort_key (sort->column, entries[i].row, part) ^ sort->flip;
  if (n_entries <= FEW_ENTRIES)
    sort_few (entries, n_entries);
  else
    sort_many (entries, sort->spare, n_entries);

  for (guint start = 0, end = 0; start < n_entries; start = end)
    {
      while (end < n_entries && entries[end].key == entries[start].key)
        end++;
      if (end - start > 1
          && pv_column_sort_key_continues (sort->column, entries[start].key ^ sort->flip))
        sort_by_part (sort, entries + start, end - start, part + 1);
    }
}

void
pv_rows_sort (GPtrArray *rows, const PvColumn *column, gboolean is_reversed)
{
  guint n_rows = rows->len;
  g_autofree Entry *entries = g_new (Entry, n_rows);
  g_autofree Entry *spare = g_new (Entry, n_rows);
  const Sort sort = { column, is_reversed ? G_MAXUINT64 : 0, spare };

  for (guint i = 0; i < n_rows; i++)
    entries[i].row = rows->pdata[i];
  sort_by_part (&sort, entries, n_rows, 0);
  for (guint i = 0; i < n_rows; i++)
    rows->pdata[i] = entries[i].row;
}

static inline gunichar
read_lower (const char **text)
{
  gunichar c = (guchar) (*text)[0];

  if (G_LIKELY (c < 0x80))
    {
      (*text)++;
      return c - 'A' < 26 ? c + 32 : c;
    }
  c = g_utf8_get_char (*text);
  *text = g_utf8_next_char (*text);
  return g_unichar_tolower (c);
}

static gboolean
starts_with (const char *name, const char *text)
{
  while (*text != '\0')
    if (read_lower (&name) != read_lower (&text))
      return FALSE;
  return TRUE;
}

static gboolean
contains (const char *name, const char *text)
{
  gunichar first = read_lower (&text);

  while (*name != '\0')
    if (read_lower (&name) == first && starts_with (name, text))
      return TRUE;
  return FALSE;
}

void
pv_rows_filter (GPtrArray *rows, const PvColumn *columns, guint n_columns, const char *text)
{
  int n_kept = 0;

  if (*text == '\0')
    return;

  for (guint i = 0; i < rows->len; i++)
    for (guint j = 0; j < n_columns; j++)
      if (columns[j].kind == PV_COLUMN_NAME
          && contains (pv_column_get_name (&columns[j], rows->pdata[i]), text))
        {
          rows->pdata[n_kept++] = rows->pdata[i];
          break;
        }
  g_ptr_array_set_size (rows, n_kept);
}
