/* Built as C and as C++, with the library and with PROFVIEWER_DISABLE. */

#include <profviewer.h>

int
main (void)
{
  ProfviewerOptions options = PROFVIEWER_OPTIONS_INIT;
  int n_evaluations = 0;
  int port;

  options.listen = "127.0.0.1:0";
  if (profviewer_start (&options) != 0)
    return 1;

  PV_THREAD_NAME ("Main");
  PV_ZONE ("Scoped");
  PV_ZONE_BEGIN ("Explicit");
  PV_COUNTER ("count", ++n_evaluations);
  PV_MESSAGE ("text");
  PV_ZONE_END ();
  PV_FRAME ();
  port = profviewer_get_port ();
  profviewer_stop ();

#ifdef PROFVIEWER_DISABLE
  return n_evaluations == 0 && port == 0 ? 0 : 1;
#else
  return n_evaluations == 1 && port > 0 ? 0 : 1;
#endif
}
