/* The viewer's command line and application actions. Each process has its own window. */
#pragma once

#include <adwaita.h>

#define PV_TYPE_APPLICATION (pv_application_get_type ())
G_DECLARE_FINAL_TYPE (PvApplication, pv_application, PV, APPLICATION, AdwApplication)

PvApplication *pv_application_new (void);
