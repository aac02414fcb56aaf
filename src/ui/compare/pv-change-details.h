#pragma once

#include <adwaita.h>

#include "ui/compare/pv-pairing.h"

GtkWidget *pv_change_details_new (PvPairing *pairing);
