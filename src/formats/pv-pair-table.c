/* Open addressing. GHashTable would need a terminated copy of each key, and three calls. */
#include "formats/pv-pair-table.h"

#include <string.h>

#define FIRST_N_SLOTS 256

/* Up to 16 bytes of text are wholly in the length and the two words. */
typedef struct
{
  guint64 head;
  guint64 tail;
  const char *text;
  gsize length;
} Key;

typedef struct
{
  Key first;
  Key second;
} Pair;

typedef struct
{
  guint32 hash;
  guint32 number; /* plus 1; 0 is a free slot */
} Slot;

struct PvPairTable
{
  GArray *pairs;
  GStringChunk *texts;
  Slot *slots;
  gsize mask;
  guint64 seed; /* random, so that no file can be made to collide */
};

PvPairTable *
pv_pair_table_new (void)
{
  PvPairTable *self = g_new (PvPairTable, 1);

  self->pairs = g_array_new (FALSE, FALSE, sizeof (Pair));
  self->texts = g_string_chunk_new (16 << 10);
  self->slots = g_new0 (Slot, FIRST_N_SLOTS);
  self->mask = FIRST_N_SLOTS - 1;
  self->seed = (guint64) g_random_int () << 32 | g_random_int ();
  return self;
}

void
pv_pair_table_free (PvPairTable *self)
{
  g_array_unref (self->pairs);
  g_string_chunk_free (self->texts);
  g_free (self->slots);
  g_free (self);
}

guint32
pv_pair_table_get_length (const PvPairTable *self)
{
  return self->pairs->len;
}

static inline guint64
load (const char *at, gsize size)
{
  guint64 word = 0;

  memcpy (&word, at, size);
  return word;
}

static inline Key
make_key (const PvJsonValue *value)
{
  const char *text = value->text;
  gsize length = value->length;

  if (length >= 8)
    return (Key){ load (text, 8), load (text + length - 8, 8), text, length };
  if (length >= 4)
    return (Key){ load (text, 4), load (text + length - 4, 4), text, length };
  if (length >= 2)
    return (Key){ load (text, 2), load (text + length - 2, 2), text, length };
  return (Key){ length > 0 ? (guint8) text[0] : 0, 0, text, length };
}

static inline guint64
mix (guint64 hash, guint64 word)
{
  hash = (hash ^ word) * G_GUINT64_CONSTANT (0x9E3779B97F4A7C15);
  return hash ^ hash >> 32;
}

static inline guint64
hash_key (const Key *key, guint64 seed)
{
  guint64 hash = mix (seed + key->length, key->head);

  for (gsize i = 8; i + 8 < key->length; i += 8)
    hash = mix (hash, load (key->text + i, 8));
  return mix (hash, key->tail);
}

static inline gboolean
keys_equal (const Key *a, const Key *b)
{
  if (a->head != b->head || a->tail != b->tail || a->length != b->length)
    return FALSE;
  for (gsize i = 8; i + 8 < a->length; i += 8)
    if (load (a->text + i, 8) != load (b->text + i, 8))
      return FALSE;
  return TRUE;
}

static void
place (PvPairTable *self, Slot slot)
{
  gsize index = slot.hash & self->mask;

  while (self->slots[index].number != 0)
    index = (index + 1) & self->mask;
  self->slots[index] = slot;
}

static void
grow (PvPairTable *self)
{
  g_autofree Slot *old = self->slots;
  gsize n_old = self->mask + 1;

  self->slots = g_new0 (Slot, 2 * n_old);
  self->mask = 2 * n_old - 1;
  for (gsize i = 0; i < n_old; i++)
    if (old[i].number != 0)
      place (self, old[i]);
}

static Key
copy_key (PvPairTable *self, const PvJsonValue *value)
{
  Key key = make_key (value);

  key.text = g_string_chunk_insert_len (self->texts, key.text, (gssize) key.length);
  return key;
}

G_GNUC_NO_INLINE static guint32
add (PvPairTable *self, const PvJsonValue *first, const PvJsonValue *second, guint32 hash)
{
  Pair pair = { copy_key (self, first), copy_key (self, second) };

  g_array_append_val (self->pairs, pair);
  if (self->pairs->len > self->mask / 4)
    grow (self);
  place (self, (Slot){ hash, self->pairs->len });
  return self->pairs->len - 1;
}

guint32
pv_pair_table_intern (PvPairTable *self, const PvJsonValue *first, const PvJsonValue *second)
{
  Key a = make_key (first);
  Key b = make_key (second);
  guint32 hash = mix (hash_key (&a, self->seed), hash_key (&b, ~self->seed));

  for (gsize i = hash & self->mask; self->slots[i].number != 0; i = (i + 1) & self->mask)
    {
      guint32 number = self->slots[i].number - 1;
      const Pair *pair = &g_array_index (self->pairs, Pair, number);

      if (self->slots[i].hash == hash && keys_equal (&pair->first, &a)
          && keys_equal (&pair->second, &b))
        return number;
    }
  return add (self, first, second, hash);
}
