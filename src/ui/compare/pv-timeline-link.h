/* Moves each side of a pairing when the other is panned, zoomed or scrolled. Main thread.
 *
 *   "linked"      gboolean. Linking again keeps the places that the sides were moved to.
 *   "alignment"   guint, a PvAlignmentKind. Setting it shows what it aligns. It becomes
 *                 PV_ALIGNMENT_OFFSET when something else has placed the sides.
 */
#pragma once

#include <gtk/gtk.h>

#include "ui/compare/pv-pairing.h"

#define PV_TYPE_TIMELINE_LINK (pv_timeline_link_get_type ())
G_DECLARE_FINAL_TYPE (PvTimelineLink, pv_timeline_link, PV, TIMELINE_LINK, GObject)

/* SCROLLS are those of each side's lanes. It starts linked, on the median frames. */
PvTimelineLink *pv_timeline_link_new (PvPairing *pairing, GtkAdjustment *const scrolls[PV_N_SIDES]);
