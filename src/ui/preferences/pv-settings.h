/* The user's stored preferences. For the main thread. */
#pragma once

#include <gio/gio.h>

#define PV_SETTING_MEMORY_BUDGET "memory-budget-mib"
#define PV_SETTING_DISK_BUDGET "disk-budget-mib"

/* NULL when the schema cannot be found, which leaves everything at its default. */
GSettings *pv_settings_new (void);

/* Sets the budgets now, and whenever they change while SETTINGS lives. */
void pv_settings_apply (GSettings *settings);
