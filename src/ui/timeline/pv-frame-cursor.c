#include "ui/timeline/pv-frame-cursor.h"

#include "timeline/pv-frame-index.h"

#define PAGE_FRAMES 10

void
pv_frame_cursor_select (PvFrameCursor *self, PvDocument *document, guint32 anchor, guint32 end)
{
  PvSnapshot *snapshot = pv_document_get_snapshot (document);
  PvRange range = { pv_snapshot_get_frame (snapshot, MIN (anchor, end)).start_ns,
                    pv_snapshot_get_frame (snapshot, MAX (anchor, end)).end_ns };

  *self = (PvFrameCursor){ anchor, end };
  pv_document_set_following (document, FALSE);
  pv_document_set_selected_range (document, &range);
}

/* The one in the middle of the timeline, or the nearest to that. */
static guint32
find_current_frame (PvDocument *document)
{
  PvSnapshot *snapshot = pv_document_get_snapshot (document);
  PvRange visible = pv_document_get_visible_range (document);
  gint64 middle_ns = visible.start_ns / 2 + visible.end_ns / 2;
  guint32 frame = pv_snapshot_find_frame (snapshot, middle_ns);

  if (frame != PV_NONE)
    return frame;
  return middle_ns < pv_snapshot_get_frame (snapshot, 0).start_ns
             ? 0
             : pv_snapshot_get_n_frames (snapshot) - 1;
}

static guint32
step_from (PvDocument *document, guint32 frame, gint64 step)
{
  gint64 last = pv_snapshot_get_n_frames (pv_document_get_snapshot (document)) - 1;

  return (guint32) CLAMP (frame + step, 0, last);
}

/* Another view may have changed the selection since the last key. */
static void
extend (PvFrameCursor *self, PvDocument *document, gint64 step)
{
  const PvRange *selected = pv_document_get_selected_range (document);
  guint32 first, end;

  if (selected == NULL
      || !pv_find_frames_in_range (pv_document_get_snapshot (document), *selected, &first, &end))
    self->anchor = self->end = find_current_frame (document);
  else if (self->end != first || self->anchor != end - 1)
    *self = (PvFrameCursor){ first, end - 1 };
  pv_frame_cursor_select (self, document, self->anchor, step_from (document, self->end, step));
}

static gint64
get_step (guint key)
{
  switch (key)
    {
    case GDK_KEY_Left:
    case GDK_KEY_bracketleft:
      return -1;
    case GDK_KEY_Right:
    case GDK_KEY_bracketright:
      return 1;
    case GDK_KEY_Page_Up:
      return -PAGE_FRAMES;
    case GDK_KEY_Page_Down:
      return PAGE_FRAMES;
    case GDK_KEY_Home:
      return -(gint64) G_MAXUINT32;
    case GDK_KEY_End:
      return G_MAXUINT32;
    default:
      return 0;
    }
}

gboolean
pv_frame_cursor_press (PvFrameCursor *self, PvDocument *document, guint key,
                       GdkModifierType modifiers)
{
  PvSnapshot *snapshot = pv_document_get_snapshot (document);
  const PvRange *selected = pv_document_get_selected_range (document);
  guint32 current = find_current_frame (document);
  gint64 step = get_step (key);

  if ((modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)) != 0)
    return FALSE;

  if (step != 0 && (modifiers & GDK_SHIFT_MASK) != 0)
    extend (self, document, step);
  else if (step != 0)
    pv_document_zoom_to (document,
                         pv_snapshot_get_frame (snapshot, step_from (document, current, step)));
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    pv_frame_cursor_select (self, document, current, current);
  else if (key == GDK_KEY_f)
    pv_document_zoom_to (document, selected != NULL ? *selected : pv_snapshot_get_range (snapshot));
  else if (key == GDK_KEY_Escape)
    pv_document_set_selected_range (document, NULL);
  else
    return FALSE;
  return TRUE;
}
