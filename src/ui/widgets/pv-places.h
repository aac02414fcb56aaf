/* A list model of blank objects that stand for positions. Each is made when it is first asked for,
 * so a long list costs little. Main thread. */
#pragma once

#include <gio/gio.h>

#define PV_TYPE_PLACES (pv_places_get_type ())
G_DECLARE_FINAL_TYPE (PvPlaces, pv_places, PV, PLACES, GObject)

/* Adds or removes at the end. */
void pv_places_resize (PvPlaces *self, guint n_places);
