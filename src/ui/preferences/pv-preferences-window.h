/* Edits the settings. Every change takes effect at once. */
#pragma once

#include <adwaita.h>

#define PV_TYPE_PREFERENCES_WINDOW (pv_preferences_window_get_type ())
G_DECLARE_FINAL_TYPE (PvPreferencesWindow, pv_preferences_window, PV, PREFERENCES_WINDOW,
                      AdwPreferencesWindow)

GtkWindow *pv_preferences_window_new (GtkWindow *parent, GSettings *settings);
