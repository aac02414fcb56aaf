#include "instrument/pvi-clock.h"

#include <glib.h>

/* An hour of a 3 GHz counter whose rate wanders by 100 ppm, with a suspend in the middle. */
static void
test_drift (void)
{
#ifdef __x86_64__
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  PviClockSample now = { 600100, 200000 };
  PviClock clock;

  pvi_clock_init (&clock, (PviClockSample){ 0, 0 }, now);
  for (int i = 0; i < 1800000; i++)
    {
      now.ns += 2 * PVI_NS_PER_MS;
      now.ticks += 6000000 + i / 3000 + g_rand_int_range (random, -60, 60);
      if (i == 900000)
        now.ticks += G_GUINT64_CONSTANT (3) << 40;
      pvi_clock_correct (&clock, now);
      g_assert_cmpint (ABS (pvi_clock_to_ns (&clock, now.ticks) - now.ns), <, 2000);
    }
#else
  g_test_skip ("Ticks are nanoseconds here");
#endif
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/clock/drift", test_drift);
  return g_test_run ();
}
