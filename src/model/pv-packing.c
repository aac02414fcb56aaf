#include "model/pv-packing.h"

#include <string.h>

#include "model/pv-types.h"

/* A shorter plane does not pay for a Huffman table of its own. */
#define MIN_SEPARATE_PLANE 256

void
pv_packer_init (PvPacker *self)
{
  self->bytes = g_byte_array_new ();
  self->breaks = g_array_new (FALSE, FALSE, sizeof (guint32));
}

void
pv_packer_clear (PvPacker *self)
{
  g_byte_array_unref (self->bytes);
  g_array_unref (self->breaks);
}

void
pv_pack_unsigned (GByteArray *bytes, guint64 value)
{
  guint8 packed[10];
  guint length = 0;

  for (; value >= 0x80; value >>= 7)
    packed[length++] = (guint8) value | 0x80;
  packed[length++] = (guint8) value;
  g_byte_array_append (bytes, packed, length);
}

void
pv_pack_signed (GByteArray *bytes, gint64 value)
{
  pv_pack_unsigned (bytes, pv_zigzag (value));
}

void
pv_pack_text (GByteArray *bytes, gconstpointer text, gsize length)
{
  pv_pack_unsigned (bytes, length);
  g_byte_array_append (bytes, text, length);
}

void
pv_pack_column (PvPacker *self, const guint64 *values, guint32 n_values)
{
  guint64 all_bits = 0;
  guint width;

  for (guint32 i = 0; i < n_values; i++)
    all_bits |= values[i];
  width = all_bits == 0 ? 0 : (71 - __builtin_clzll (all_bits)) / 8;
  pv_pack_unsigned (self->bytes, width);

  for (guint plane = 0; plane < width; plane++)
    {
      guint32 start = self->bytes->len;
      guint8 *restrict out = g_byte_array_set_size (self->bytes, start + n_values)->data + start;

      for (guint32 i = 0; i < n_values; i++)
        out[i] = (guint8) (values[i] >> (8 * plane));
      if (n_values >= MIN_SEPARATE_PLANE)
        g_array_append_val (self->breaks, self->bytes->len);
    }
}

PvUnpacker
pv_unpacker_for_bytes (GBytes *bytes)
{
  gsize length;
  const guint8 *data = g_bytes_get_data (bytes, &length);

  return (PvUnpacker){ data, length > 0 ? data + length : data, FALSE };
}

guint64
pv_unpack_unsigned (PvUnpacker *self)
{
  guint64 value = 0;

  for (guint shift = 0; shift < 64 && self->at != self->end; shift += 7)
    {
      guint8 byte = *self->at++;

      value |= (guint64) (byte & 0x7F) << shift;
      if (byte < 0x80)
        return value;
    }
  self->failed = TRUE;
  return 0;
}

guint32
pv_unpack_at_most (PvUnpacker *self, guint32 most)
{
  guint64 value = pv_unpack_unsigned (self);

  self->failed |= value > most;
  return self->failed ? 0 : (guint32) value;
}

gint64
pv_unpack_signed (PvUnpacker *self)
{
  return pv_unzigzag (pv_unpack_unsigned (self));
}

gint64
pv_unpack_time (PvUnpacker *self)
{
  gint64 time_ns = pv_unpack_signed (self);

  self->failed |= time_ns < -PV_MAX_TIME_NS || time_ns > PV_MAX_TIME_NS;
  return self->failed ? 0 : time_ns;
}

static PvUnpacker
take_bytes (PvUnpacker *self, guint64 length)
{
  PvUnpacker part = { self->at, self->at, FALSE };

  self->failed |= length > (gsize) (self->end - self->at);
  if (!self->failed && length > 0)
    part.end = self->at += length;
  part.failed = self->failed;
  return part;
}

PvUnpacker
pv_unpack_text (PvUnpacker *self)
{
  return take_bytes (self, pv_unpack_unsigned (self));
}

void
pv_unpack_column (PvUnpacker *self, guint64 *values, guint32 n_values)
{
  guint width = pv_unpack_at_most (self, sizeof (guint64));
  PvUnpacker planes = take_bytes (self, (guint64) width * n_values);

  if (n_values == 0)
    return;
  memset (values, 0, n_values * sizeof (guint64));
  for (guint plane = 0; plane < width && !self->failed; plane++)
    {
      const guint8 *restrict in = planes.at + (gsize) plane * n_values;

      for (guint32 i = 0; i < n_values; i++)
        values[i] |= (guint64) in[i] << (8 * plane);
    }
}
