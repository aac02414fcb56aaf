/* Takes an address and activates "win.connect" with it, or says what is wrong with it. */
#pragma once

#include <gtk/gtk.h>

#define PV_TYPE_ADDRESS_ENTRY (pv_address_entry_get_type ())
G_DECLARE_FINAL_TYPE (PvAddressEntry, pv_address_entry, PV, ADDRESS_ENTRY, GtkBox)
