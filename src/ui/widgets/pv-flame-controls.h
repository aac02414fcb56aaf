/* The widgets around a flame view, which follow it by themselves. */
#pragma once

#include "ui/widgets/pv-flame-view.h"

/* Holds VIEW beside a scrollbar. */
GtkWidget *pv_flame_controls_new_scroller (PvFlameView *view);
/* Shows the whole graph. */
GtkWidget *pv_flame_controls_new_zoom_out (PvFlameView *view);
