#pragma once

#include <adwaita.h>

#include "ui/compare/pv-pairing.h"

GtkWidget *pv_verdict_bar_new (PvPairing *pairing);
