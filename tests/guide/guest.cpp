/* Zones in templates, lambdas and threads, and under an exception. */
#include <profviewer.h>
#include <stdexcept>
#include <thread>

template <typename T>
static void
update ()
{
  PV_ZONE ("Template");
}

static void
fail ()
{
  PV_ZONE ("Throws");
  throw std::runtime_error ("expected");
}

int
main ()
{
  if (profviewer_start (nullptr) != 0)
    return 1;

  for (int i = 0; i < 10; i++)
    {
      update<int> ();
      update<float> ();
      std::thread ([] { PV_ZONE ("Lambda"); }).join ();
      try
        {
          fail ();
        }
      catch (const std::runtime_error &)
        {
          PV_ZONE ("Caught");
        }
    }
  profviewer_stop ();
}
