/* What the user is asking about in one tab. It links the views both ways. Main thread.
 *
 * The properties "threads", "name" and "search" notify, and only on a change.
 */
#pragma once

#include <glib-object.h>

#define PV_TYPE_FOCUS (pv_focus_get_type ())
G_DECLARE_FINAL_TYPE (PvFocus, pv_focus, PV, FOCUS, GObject)

/* The threads that analyses cover, ascending. NULL is all of them. */
const guint32 *pv_focus_get_threads (PvFocus *self, guint32 *n_threads);
void pv_focus_set_threads (PvFocus *self, const guint32 *threads, guint32 n_threads);

/* The zone name that is highlighted and plotted, or NULL. It is interned by the capture, so
 * compare pointers. Choosing a row sets it, and so does selecting a zone. */
const char *pv_focus_get_name (PvFocus *self);
void pv_focus_set_name (PvFocus *self, const char *name);

/* Zones that it does not match are dimmed. NULL for no search. */
GRegex *pv_focus_get_search (PvFocus *self);
void pv_focus_set_search (PvFocus *self, GRegex *search);
