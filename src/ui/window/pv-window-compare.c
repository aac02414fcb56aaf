/* The tabs of comparisons, and the ways to open one. */
#include "ui/compare/pv-compare-dialog.h"
#include "ui/compare/pv-side-names.h"
#include "ui/origins/pv-live-origin.h"
#include "ui/window/pv-window-private.h"

static void
tab_changed_cb (PvCompareTab *tab)
{
  PvWindow *self = PV_WINDOW (gtk_widget_get_root (GTK_WIDGET (tab)));
  gboolean has_failed = pv_compare_tab_has_failed (tab);
  g_autoptr (GIcon) icon = has_failed ? g_themed_icon_new ("dialog-warning-symbolic") : NULL;
  g_autofree char *title = pv_compare_tab_dup_title (tab);
  g_autofree char *tooltip = g_markup_escape_text (title, -1);

  /* A window that is being destroyed stops the origins that the tab waits for. */
  if (self == NULL || self->document_signals == NULL)
    return;

  g_object_set (adw_tab_view_get_page (self->tabs, GTK_WIDGET (tab)), "title", title, "tooltip",
                tooltip, "icon", icon, "loading",
                !has_failed && pv_compare_tab_get_pairing (tab) == NULL, NULL);
  pv_window_update_header (self);
}

static void
add_tab (PvWindow *self, PvCompareTab *tab)
{
  adw_tab_view_set_selected_page (self->tabs, adw_tab_view_append (self->tabs, GTK_WIDGET (tab)));
  g_signal_connect (tab, "changed", G_CALLBACK (tab_changed_cb), NULL);
  tab_changed_cb (tab);
}

void
pv_window_show_comparison (PvWindow *self, const PvCompareRun *before, const char *before_title,
                           const PvCompareRun *after, const char *after_title)
{
  g_autoptr (PvPairing) pairing = pv_pairing_new (before, before_title, after, after_title);

  add_tab (self, pv_compare_tab_new (pairing));
}

void
pv_window_take_origins_to_compare (PvWindow *self, PvOrigin *before, PvOrigin *after)
{
  pv_window_take_origin (self, before);
  pv_window_take_origin (self, after);
  add_tab (self, pv_compare_tab_new_for_origins (before, after));
}

void
pv_window_compare_with_last_run (PvWindow *self)
{
  PvOrigin *origin = pv_capture_tab_get_origin (pv_window_get_capture_tab (self));
  const char *last_title;
  PvCompareRun last = { pv_live_origin_get_last_run (PV_LIVE_ORIGIN (origin), &last_title), NULL };
  PvCompareRun run = { pv_document_get_newest_snapshot (pv_origin_get_document (origin)), NULL };

  pv_window_show_comparison (self, &last, last_title, &run, pv_origin_get_status (origin)->title);
}

PvCompareTab *
pv_window_get_compare_tab (PvWindow *self)
{
  AdwTabPage *page = adw_tab_view_get_selected_page (self->tabs);
  GtkWidget *child = page != NULL ? adw_tab_page_get_child (page) : NULL;

  return PV_IS_COMPARE_TAB (child) ? PV_COMPARE_TAB (child) : NULL;
}

/* The origins of the tabs that have data or may yet get some. CURRENT may be NULL. */
static GPtrArray *
list_origins (PvWindow *self, guint *current)
{
  GPtrArray *origins = g_ptr_array_new ();
  PvCaptureTab *selected = pv_window_get_capture_tab (self);

  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    {
      GtkWidget *child = adw_tab_page_get_child (adw_tab_view_get_nth_page (self->tabs, i));
      PvOrigin *origin =
          PV_IS_CAPTURE_TAB (child) ? pv_capture_tab_get_origin (PV_CAPTURE_TAB (child)) : NULL;

      if (origin != NULL
          && (pv_origin_get_status (origin)->state == PV_ORIGIN_WORKING
              || pv_document_get_snapshot (pv_origin_get_document (origin)) != NULL))
        g_ptr_array_add (origins, origin);
    }
  if (current != NULL
      && (selected == NULL
          || !g_ptr_array_find (origins, pv_capture_tab_get_origin (selected), current)))
    *current = MAX (origins->len, 1) - 1;
  return origins;
}

static void
ensure_tab (PvWindow *self, PvOrigin *origin)
{
  g_autoptr (GPtrArray) origins = list_origins (self, NULL);

  if (!g_ptr_array_find (origins, origin, NULL))
    pv_window_take_origin (self, g_object_ref (origin));
}

static void
chosen_cb (PvWindow *self, PvCompareDialog *dialog)
{
  PvSidePicker *before = pv_compare_dialog_get_picker (dialog, PV_SIDE_BEFORE);
  PvSidePicker *after = pv_compare_dialog_get_picker (dialog, PV_SIDE_AFTER);
  PvOrigin *before_origin = pv_side_picker_get_origin (before);
  PvOrigin *after_origin = pv_side_picker_get_origin (after);
  g_autoptr (PvScope) before_scope = pv_side_picker_dup_scope (before);
  g_autoptr (PvScope) after_scope = pv_side_picker_dup_scope (after);
  g_autofree char *before_name = pv_side_dup_name (before_origin, after_origin);
  g_autofree char *after_name = pv_side_dup_name (after_origin, before_origin);

  ensure_tab (self, before_origin);
  ensure_tab (self, after_origin);
  pv_window_show_comparison (
      self, &(PvCompareRun){ pv_side_picker_get_snapshot (before), before_scope }, before_name,
      &(PvCompareRun){ pv_side_picker_get_snapshot (after), after_scope }, after_name);
}

void
pv_window_ask_to_compare (PvWindow *self)
{
  guint current;
  g_autoptr (GPtrArray) origins = list_origins (self, &current);
  PvCompareDialog *dialog = pv_compare_dialog_new (GTK_WINDOW (self), origins, current);

  g_signal_connect_object (dialog, "chosen", G_CALLBACK (chosen_cb), self, G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

/* What has become of one side of the selected comparison in its own tab, if that is still
 * receiving or has changed since; or NULL. */
static PvSnapshot *
find_newer (PvWindow *self, PvSide side)
{
  PvCompareTab *tab = pv_window_get_compare_tab (self);
  PvPairing *pairing = tab != NULL ? pv_compare_tab_get_pairing (tab) : NULL;
  g_autoptr (GPtrArray) origins = list_origins (self, NULL);

  for (guint i = 0; pairing != NULL && i < origins->len; i++)
    {
      PvSnapshot *compared = pv_document_get_snapshot (pv_pairing_get_document (pairing, side));
      PvDocument *document = pv_origin_get_document (origins->pdata[i]);
      PvSnapshot *newest = pv_document_get_newest_snapshot (document);

      if (newest != NULL && pv_snapshot_is_same_capture (newest, compared)
          && (newest != compared || pv_document_get_live (document)))
        return newest;
    }
  return NULL;
}

gboolean
pv_window_can_update_comparison (PvWindow *self)
{
  return find_newer (self, PV_SIDE_BEFORE) != NULL || find_newer (self, PV_SIDE_AFTER) != NULL;
}

void
pv_window_update_comparison (PvWindow *self)
{
  PvPairing *pairing = pv_compare_tab_get_pairing (pv_window_get_compare_tab (self));

  for (PvSide side = 0; side < PV_N_SIDES; side++)
    {
      PvSnapshot *newer = find_newer (self, side);

      if (newer != NULL)
        pv_document_set_snapshot (pv_pairing_get_document (pairing, side), newer);
    }
}
