#include "ui/timeline/pv-lanes-actions.h"

#include <glib/gi18n.h>

#include "timeline/pv-hit.h"

struct PvLanesActions
{
  PvLanesArea *area;
  GSimpleActionGroup *actions;
  GtkWidget *popover;
  guint32 group;
  PvPick span; /* its track is PV_NONE for none */
};

/* What an action works on. */
typedef struct
{
  PvLanesArea *area;
  PvDocument *document;
  PvArrangement *arrangement;
  PvScene scene;
  const PvGroup *group; /* these may be NULL */
  const PvPick *span;
  PvTrackKind kind; /* of the span's track */
  guint32 thread;   /* may be PV_NONE */
} Target;

static gboolean
get_target (const PvLanesActions *self, Target *target)
{
  *target = (Target){ .area = self->area,
                      .document = pv_lanes_area_get_document (self->area),
                      .arrangement = pv_lanes_area_get_arrangement (self->area),
                      .thread = PV_NONE };
  if (!pv_lanes_area_get_scene (self->area, &target->scene))
    return FALSE;

  target->group = pv_layout_find_group_by_id (target->scene.layout, self->group);
  if (target->group != NULL && pv_group_is_thread (target->group))
    target->thread = self->group;
  if (self->span.track < pv_snapshot_get_n_tracks (target->scene.snapshot))
    {
      target->span = &self->span;
      target->kind = pv_snapshot_get_track (target->scene.snapshot, self->span.track)->kind;
      if (target->kind == PV_TRACK_CORE)
        target->thread = pv_run_key_get_id (self->span.key);
    }
  return TRUE;
}

/* Each command returns whether it applies, and is carried out only with ACT. */

static gboolean
use_range (const Target *target, gboolean select, gboolean act)
{
  const PvPick *span = target->span;

  if (span == NULL || span->end_ns == span->start_ns)
    return FALSE;
  if (act && select)
    pv_document_set_selected_range (target->document, &(PvRange){ span->start_ns, span->end_ns });
  else if (act)
    pv_document_zoom_to (target->document, (PvRange){ span->start_ns, span->end_ns });
  return TRUE;
}

static gboolean
copy_name (const Target *target, G_GNUC_UNUSED gboolean variant, gboolean act)
{
  const PvSnapshot *snapshot = target->scene.snapshot;
  g_autofree char *name = NULL;

  if (target->span != NULL && target->kind != PV_TRACK_CORE && target->kind != PV_TRACK_SCHEDULE)
    name = g_strdup (pv_snapshot_get_site (snapshot, target->span->key)->name);
  else if (target->thread != PV_NONE)
    name = pv_snapshot_dup_thread_label (snapshot, target->thread);
  if (act && name != NULL)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (target->area)), name);
  return name != NULL;
}

static gboolean
go_to (const Target *target, const PvPick *span, gboolean act)
{
  PvViewport viewport = pv_scene_get_viewport (&target->scene);

  if (!act)
    return TRUE;

  pv_document_set_following (target->document, FALSE);
  pv_document_set_visible_range (
      target->document, pv_viewport_reveal (&viewport, (PvRange){ span->start_ns, span->end_ns }));
  pv_document_set_selected_span (target->document, span);
  return TRUE;
}

static gboolean
jump (const Target *target, gboolean to_thread, gboolean act)
{
  PvPick span;

  return target->span != NULL && (target->kind == PV_TRACK_CORE) == to_thread
         && pv_span_find_counterpart (target->scene.snapshot, target->span, &span)
         && go_to (target, &span, act);
}

static gboolean
step_on_core (const Target *target, gboolean forward, gboolean act)
{
  PvPick span;

  return target->span != NULL
         && pv_span_step_on_core (target->scene.snapshot, target->span,
                                  forward ? PV_STEP_NEXT : PV_STEP_PREVIOUS, &span)
         && go_to (target, &span, act);
}

static gboolean
step_lane (const Target *target, gboolean below, gboolean act)
{
  PvPick span;

  return (target->span != NULL ? pv_scene_step_lane (&target->scene, target->span, below, &span)
                               : pv_scene_find_first_zone (&target->scene, &span))
         && go_to (target, &span, act);
}

static gboolean
filter (const Target *target, gboolean only, gboolean act)
{
  PvFocus *focus = pv_document_get_focus (target->document);
  guint32 n_threads;
  const guint32 *threads = pv_focus_get_threads (focus, &n_threads);
  gboolean is_alone = threads != NULL && n_threads == 1 && *threads == target->thread;

  if (only ? target->thread == PV_NONE || is_alone : threads == NULL)
    return FALSE;
  if (act)
    pv_focus_set_threads (focus, only ? &target->thread : NULL, only ? 1 : 0);
  return TRUE;
}

static gboolean
collapse (const Target *target, gboolean collapsed, gboolean act)
{
  if (target->group == NULL || !target->group->collapsible || target->group->collapsed == collapsed)
    return FALSE;
  if (act)
    pv_lanes_area_set_collapsed (target->area, target->group->id, collapsed);
  return TRUE;
}

static gboolean
pin (const Target *target, gboolean pinned, gboolean act)
{
  if (target->group == NULL || pv_group_is_heading (target->group)
      || target->group->pinned == pinned)
    return FALSE;
  if (act)
    {
      pv_arrangement_set_pinned (target->arrangement, target->group->id, pinned);
      pv_lanes_area_rearrange (target->area, target->group->id);
    }
  return TRUE;
}

static gboolean
move (const Target *target, gboolean down, gboolean act)
{
  const PvLayout *layout = target->scene.layout;
  const PvGroup *sibling =
      target->group != NULL ? pv_layout_find_sibling (layout, target->group, down) : NULL;

  if (act && sibling != NULL)
    {
      pv_layout_move (layout, target->group, sibling, target->arrangement);
      pv_lanes_area_rearrange (target->area, target->group->id);
    }
  return sibling != NULL;
}

static gboolean
hide (const Target *target, G_GNUC_UNUSED gboolean variant, gboolean act)
{
  if (act && target->group != NULL)
    {
      pv_arrangement_set_hidden (target->arrangement, target->group->id, TRUE);
      /* Or the keys would go on acting on what cannot be seen. */
      if (target->span != NULL)
        pv_document_set_selected_span (target->document, NULL);
      pv_lanes_area_rearrange (target->area, PV_NONE);
    }
  return target->group != NULL;
}

static gboolean
collapse_all (const Target *target, gboolean collapsed, gboolean act)
{
  const PvLayout *layout = target->scene.layout;
  gboolean changes = FALSE;

  for (const PvGroup *each = layout->groups; each < layout->groups + layout->n_groups; each++)
    if (pv_group_is_thread (each) && each->collapsible && each->collapsed != collapsed)
      {
        changes = TRUE;
        if (act)
          pv_arrangement_set_collapsed (target->arrangement, each->id, collapsed);
      }
  if (act && changes)
    pv_lanes_area_rearrange (target->area, target->group != NULL ? target->group->id : PV_NONE);
  return changes;
}

static gboolean
restore (const Target *target, gboolean everything, gboolean act)
{
  if (!everything && target->scene.layout->n_hidden == 0)
    return FALSE;
  if (act)
    {
      (everything ? pv_arrangement_reset : pv_arrangement_show_all) (target->arrangement);
      pv_lanes_area_rearrange (target->area, PV_NONE);
    }
  return TRUE;
}

typedef struct
{
  const char *name;  /* NULL ends a section of the menu */
  const char *label; /* NULL for a key alone */
  const char *accel; /* of several with one key, the first that applies is run */
  gboolean (*run) (const Target *target, gboolean variant, gboolean act);
  gboolean variant;
} Command;

static const Command commands[] = {
  { "zoom", N_ ("Zoom to Fit"), NULL, use_range, FALSE },
  { "select-range", N_ ("Select Its Range"), "r", use_range, TRUE },
  { "copy-name", N_ ("Copy Name"), "<Control>c", copy_name, FALSE },
  { "only-thread", N_ ("Analyse Only This Thread"), "t", filter, TRUE },
  { "all-threads", N_ ("Analyse All Threads"), "t", filter, FALSE },
  { "lane-above", NULL, "<Control>Up", step_lane, FALSE },
  { "lane-below", NULL, "<Control>Down", step_lane, TRUE },
  { 0 },
  { "to-thread", N_ ("Go to Thread"), "j", jump, TRUE },
  { "to-core", N_ ("Go to Core"), "j", jump, FALSE },
  { "previous-on-core", N_ ("Previous on This Core"), "comma", step_on_core, FALSE },
  { "next-on-core", N_ ("Next on This Core"), "period", step_on_core, TRUE },
  { 0 },
  { "collapse", N_ ("Collapse"), "c", collapse, TRUE },
  { "expand", N_ ("Expand"), "c", collapse, FALSE },
  { "pin", N_ ("Pin to Top"), "p", pin, TRUE },
  { "unpin", N_ ("Unpin"), "p", pin, FALSE },
  { "move-up", N_ ("Move Up"), "<Alt>Up", move, FALSE },
  { "move-down", N_ ("Move Down"), "<Alt>Down", move, TRUE },
  { "hide", N_ ("Hide"), "h", hide, FALSE },
  { 0 },
  { "collapse-all", N_ ("Collapse All Threads"), NULL, collapse_all, TRUE },
  { "expand-all", N_ ("Expand All Threads"), NULL, collapse_all, FALSE },
  { "show-all", N_ ("Show Hidden Lanes"), "<Shift>h", restore, FALSE },
  { "reset", N_ ("Reset Lanes"), NULL, restore, TRUE },
  { 0 },
};

static void
on_activate (GAction *action, G_GNUC_UNUSED GVariant *parameter, PvLanesActions *self)
{
  Target target;

  for (const Command *each = commands; each < commands + G_N_ELEMENTS (commands); each++)
    if (g_strcmp0 (each->name, g_action_get_name (action)) == 0 && get_target (self, &target))
      each->run (&target, each->variant, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->area));
}

static void
on_show (G_GNUC_UNUSED GSimpleAction *action, GVariant *group, gpointer area)
{
  pv_arrangement_set_hidden (pv_lanes_area_get_arrangement (area), g_variant_get_uint32 (group),
                             FALSE);
  pv_lanes_area_rearrange (area, g_variant_get_uint32 (group));
  gtk_widget_grab_focus (area);
}

gboolean
pv_lanes_actions_handle_key (PvLanesActions *self, guint key, GdkModifierType modifiers)
{
  gboolean is_ours = FALSE;

  for (const Command *each = commands; each < commands + G_N_ELEMENTS (commands); each++)
    {
      GdkModifierType its_modifiers;
      guint its_key;
      Target target;

      if (each->accel == NULL || !gtk_accelerator_parse (each->accel, &its_key, &its_modifiers)
          || its_key != key || its_modifiers != modifiers)
        continue;

      is_ours = TRUE;
      if (get_target (self, &target) && each->run (&target, each->variant, TRUE))
        break;
    }
  return is_ours;
}

static void
append_item (GMenu *section, const Command *command)
{
  g_autofree char *action = g_strconcat ("lanes.", command->name, NULL);
  g_autoptr (GMenuItem) item = g_menu_item_new (_ (command->label), action);

  if (command->accel != NULL)
    g_menu_item_set_attribute (item, "accel", "s", command->accel);
  g_menu_append_item (section, item);
}

void
pv_lanes_actions_show_menu (PvLanesActions *self, double x, double y)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) section = g_menu_new ();
  Target target;

  if (!get_target (self, &target))
    return;

  for (const Command *each = commands; each < commands + G_N_ELEMENTS (commands); each++)
    if (each->name == NULL)
      {
        g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
        g_object_unref (section);
        section = g_menu_new ();
      }
    else if (each->label != NULL && each->run (&target, each->variant, FALSE))
      append_item (section, each);

  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (self->popover), G_MENU_MODEL (menu));
  gtk_popover_set_pointing_to (GTK_POPOVER (self->popover),
                               &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self->popover));
}

void
pv_lanes_actions_aim (PvLanesActions *self, guint32 group, const PvPick *span)
{
  self->group = group;
  self->span = span != NULL ? *span : (PvPick){ .track = PV_NONE };
}

PvLanesActions *
pv_lanes_actions_new (PvLanesArea *area, GtkWidget *host)
{
  static const GActionEntry show = { .name = "show", .activate = on_show, .parameter_type = "u" };
  PvLanesActions *self = g_new0 (PvLanesActions, 1);

  self->area = area;
  self->actions = g_simple_action_group_new ();
  pv_lanes_actions_aim (self, PV_NONE, NULL);
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), &show, 1, area);
  for (const Command *each = commands; each < commands + G_N_ELEMENTS (commands); each++)
    if (each->name != NULL)
      {
        g_autoptr (GSimpleAction) action = g_simple_action_new (each->name, NULL);

        g_signal_connect (action, "activate", G_CALLBACK (on_activate), self);
        g_action_map_add_action (G_ACTION_MAP (self->actions), G_ACTION (action));
      }
  gtk_widget_insert_action_group (host, "lanes", G_ACTION_GROUP (self->actions));

  self->popover = gtk_popover_menu_new_from_model (NULL);
  gtk_popover_set_has_arrow (GTK_POPOVER (self->popover), FALSE);
  gtk_widget_set_halign (self->popover, GTK_ALIGN_START);
  gtk_widget_set_parent (self->popover, host);
  g_signal_connect_object (self->popover, "closed", G_CALLBACK (gtk_widget_grab_focus), area,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  return self;
}

void
pv_lanes_actions_free (PvLanesActions *self)
{
  gtk_widget_unparent (self->popover);
  g_object_unref (self->actions);
  g_free (self);
}
