#include "wire/pv-wire.h"

#include <glib.h>

static void
test_varints (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int i = 0; i < 10000; i++)
    {
      uint64_t value = ((uint64_t) g_rand_int (random) << 32 | g_rand_int (random)) >> (i % 64);
      uint8_t bytes[PV_WIRE_MAX_VARINT_SIZE];
      size_t size = (size_t) (pv_wire_put_varint (bytes, value) - bytes);
      PvWireReader whole = pv_wire_reader (bytes, size), cut = pv_wire_reader (bytes, size - 1);

      g_assert_cmpuint (size, ==, (g_bit_storage (value) + 6) / 7);
      g_assert_cmpuint (pv_wire_read_varint (&whole), ==, value);
      g_assert_false (whole.failed);
      g_assert_cmpuint (pv_wire_read_varint (&cut), ==, 0);
      g_assert_true (cut.failed);
    }
}

static void
test_short_varints (void)
{
  for (guint value = 0; value < 0x20000; value++)
    {
      uint8_t plain[4], quick[4];
      const uint8_t any[] = { (uint8_t) value, (uint8_t) (value >> 8), (uint8_t) (value >> 9) };
      const uint8_t *plain_end = pv_wire_put_varint (plain, value);
      const uint8_t *quick_end = pv_wire_put_short_varint (quick, value);

      g_assert_cmpmem (quick, quick_end - quick, plain, plain_end - plain);
      for (size_t size = 0; size <= sizeof any; size++)
        {
          PvWireReader first = pv_wire_reader (any, size), second = first;

          g_assert_cmpuint (pv_wire_read_short_varint (&first), ==, pv_wire_read_varint (&second));
          g_assert_true (first.next == second.next && first.failed == second.failed);
        }
    }
}

static void
test_layout (void)
{
  static const uint8_t expected[] = { 0xac, 2, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0xf8, 0x3f, 1, 'a' };
  uint8_t bytes[32];
  uint8_t *at = pv_wire_put_u32 (pv_wire_put_varint (bytes, 300), 0x201);

  at = pv_wire_put_string (pv_wire_put_f64 (at, 1.5), "a", 1);
  g_assert_cmpmem (bytes, at - bytes, expected, sizeof expected);
}

static void
test_damage (void)
{
  static const uint8_t wide[] = { 255, 255, 255, 255, 255, 255, 255, 255, 255, 2 };
  PvWireReader reader = pv_wire_reader (wide, sizeof wide);

  pv_wire_read_varint (&reader);
  g_assert_true (reader.failed);

  reader = pv_wire_reader ((const uint8_t *) "\3ab", 3);
  g_assert_true (pv_wire_read_sized (&reader).failed);

  reader = pv_wire_reader (wide, 7);
  pv_wire_read_f64 (&reader);
  g_assert_true (reader.failed);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/wire/varints", test_varints);
  g_test_add_func ("/wire/short-varints", test_short_varints);
  g_test_add_func ("/wire/layout", test_layout);
  g_test_add_func ("/wire/damage", test_damage);
  return g_test_run ();
}
