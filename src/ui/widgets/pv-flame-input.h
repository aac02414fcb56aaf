#pragma once

#include "ui/widgets/pv-flame-view.h"

/* Gives VIEW its pointer and keyboard controllers. */
void pv_flame_input_attach (PvFlameView *view);
