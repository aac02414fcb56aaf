#include <glib/gi18n.h>
#include <locale.h>

#include "pv-config.h"
#include "ui/pv-application.h"

int
main (int argc, char **argv)
{
  g_autoptr (PvApplication) application = NULL;

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, PV_LOCALE_DIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);

  application = pv_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
