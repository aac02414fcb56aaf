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
  PV_ZONE_IN ("Render", "Grouped");
  PV_ZONE_DESCRIBED ("Render", "Described", "What it does");
  PV_ZONE_DYNAMIC (++n_evaluations > 0 ? "Made" : "Other");
  PV_ZONE_VALUE (++n_evaluations);
  PV_ZONE_TEXT (++n_evaluations > 0 ? "text" : "other");
  PV_EVENT ("Draw", ++n_evaluations);
  profviewer_set_group_color ("Render", 0x3584e4);
  profviewer_set_group_enabled ("Render", 0);
  profviewer_set_enabled (1);
  PV_MESSAGE ("text");
  PV_ZONE_END ();
  PV_FRAME ();
  port = profviewer_get_port ();
  profviewer_stop ();

#ifdef PROFVIEWER_DISABLE
  if (profviewer_capture_frame ("unused") != 0 || profviewer_capture_begin ("unused") != 0
      || profviewer_capture_end () != 0)
    return 1;
  return n_evaluations == 0 && port == 0 ? 0 : 1;
#else
  return n_evaluations == 5 && port > 0 ? 0 : 1;
#endif
}
