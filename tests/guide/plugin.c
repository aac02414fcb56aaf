/* Built twice, under two values of PLUGIN_NAME. */
#include <profviewer.h>

void plugin_run (void);

void
plugin_run (void)
{
  PV_ZONE (PLUGIN_NAME);
}
