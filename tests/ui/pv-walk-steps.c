#include "live/pv-demo-launcher.h"
#include "pv-walk.h"
#include "ui/origins/pv-file-origin.h"

#define MAX_WINDOWS 2
#define MAX_TABS 6

typedef void (*StepFunc) (PvWindow *window, GRand *rand);

static PvDemo *demo;
static int n_objects; /* atomic */
static guint n_inputs;

static GtkApplication *
get_application (void)
{
  return GTK_APPLICATION (g_application_get_default ());
}

static void
finalized_cb (gpointer object)
{
  g_debug ("finalized %p", object);
  g_atomic_int_add (&n_objects, -1);
}

static void
watch (gpointer object)
{
  if (g_object_get_data (object, "pv-walk") != NULL)
    return;

  g_debug ("watching %p %s", object, G_OBJECT_TYPE_NAME (object));
  g_atomic_int_inc (&n_objects);
  g_object_set_data_full (object, "pv-walk", object, finalized_cb);
}

static void
watch_pairing (PvCompareTab *tab)
{
  PvPairing *pairing = pv_compare_tab_get_pairing (tab);

  for (PvSide side = 0; pairing != NULL && side < PV_N_SIDES; side++)
    watch (pv_pairing_get_document (pairing, side));
}

static void
page_attached_cb (AdwTabView *tabs G_GNUC_UNUSED, AdwTabPage *page)
{
  gpointer tab = adw_tab_page_get_child (page);

  watch (tab);
  if (PV_IS_CAPTURE_TAB (tab))
    watch (pv_capture_tab_get_document (tab));
  else
    g_signal_connect (tab, "changed", G_CALLBACK (watch_pairing), NULL);
  if (PV_IS_COMPARE_TAB (tab))
    watch_pairing (tab);
}

static gboolean
event_cb (GtkEventController *controller G_GNUC_UNUSED, GdkEvent *event)
{
  GdkEventType type = gdk_event_get_event_type (event);

  n_inputs += type == GDK_KEY_PRESS || type == GDK_BUTTON_PRESS;
  return GDK_EVENT_PROPAGATE;
}

static void
connect_to_demo (GAction *connect)
{
  g_action_activate (connect,
                     g_variant_new_take_string (pv_address_to_string (pv_demo_get_address (demo))));
}

/* Whatever stray keys put in an address entry, or leave out of it, only our demo is reached. */
static void
redirect_connecting (GActionMap *window)
{
  g_autoptr (GSimpleAction) action = g_simple_action_new ("connect", G_VARIANT_TYPE_STRING);

  g_signal_connect_data (action, "activate", G_CALLBACK (connect_to_demo),
                         g_object_ref (g_action_map_lookup_action (window, "connect")),
                         (GClosureNotify) (GCallback) g_object_unref, G_CONNECT_SWAPPED);
  g_action_map_add_action (window, G_ACTION (action));
}

static PvWindow *
open_window (void)
{
  PvWindow *window = pv_window_new (get_application ());
  GtkEventController *events = gtk_event_controller_legacy_new ();

  g_test_message ("new window");
  watch (window);
  redirect_connecting (G_ACTION_MAP (window));
  gtk_event_controller_set_propagation_phase (events, GTK_PHASE_CAPTURE);
  g_signal_connect (events, "event", G_CALLBACK (event_cb), NULL);
  gtk_widget_add_controller (GTK_WIDGET (window), events);
  g_signal_connect (pv_walk_get_tabs (window), "page-attached", G_CALLBACK (page_attached_cb),
                    NULL);
  /* An open menu of another window would keep the keyboard. */
  if (gtk_application_get_windows (get_application ())->next == NULL)
    pv_test_focus (window);
  else
    gtk_window_present (GTK_WINDOW (window));
  return window;
}

static void
launched_cb (GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data G_GNUC_UNUSED)
{
  g_autoptr (GError) error = NULL;

  demo = pv_demo_launch_finish (result, &error);
  g_assert_no_error (error);
}

void
pv_walk_steps_init (void)
{
  pv_demo_launch_async (NULL, NULL, launched_cb, NULL);
  PV_WAIT_UNTIL (demo != NULL);
}

void
pv_walk_steps_clear (void)
{
  g_clear_pointer (&demo, pv_demo_free);
}

guint
pv_walk_count_objects (void)
{
  return g_atomic_int_get (&n_objects);
}

guint
pv_walk_count_inputs (void)
{
  return n_inputs;
}

PvWindow *
pv_walk_pick_window (GRand *rand)
{
  g_autoptr (GPtrArray) windows = g_ptr_array_new ();
  guint32 choice = g_rand_int (rand);

  for (GList *link = gtk_application_get_windows (get_application ()); link; link = link->next)
    if (PV_IS_WINDOW (link->data))
      g_ptr_array_add (windows, link->data);
  return windows->len > 0 ? windows->pdata[choice % windows->len] : open_window ();
}

AdwTabView *
pv_walk_get_tabs (PvWindow *window)
{
  return ADW_TAB_VIEW (gtk_widget_get_template_child (GTK_WIDGET (window), PV_TYPE_WINDOW, "tabs"));
}

void
pv_walk_activate (PvWindow *window, const char *action, GVariant *parameter)
{
  g_test_message ("win.%s", action);
  g_assert_true (g_action_group_has_action (G_ACTION_GROUP (window), action));
  g_action_group_activate_action (G_ACTION_GROUP (window), action, parameter);
}

void
pv_walk_open (PvWindow *window, const char *path)
{
  g_test_message ("%s", path);
  pv_walk_activate (window, "open-file", g_variant_new_bytestring (path));
}

static void
activate_on_application (const char *action)
{
  g_test_message ("app.%s", action);
  if (g_action_group_has_action (G_ACTION_GROUP (get_application ()), action))
    g_action_group_activate_action (G_ACTION_GROUP (get_application ()), action, NULL);
}

void
pv_walk_quit (void)
{
  activate_on_application ("quit");
}

static GtkWidget *
get_selected_tab (PvWindow *window)
{
  AdwTabPage *page = adw_tab_view_get_selected_page (pv_walk_get_tabs (window));

  return page != NULL ? adw_tab_page_get_child (page) : NULL;
}

static const char *
pick_input (GRand *rand)
{
  return g_rand_int_range (rand, 0, 5) == 0 ? pv_walk_make_pipe (g_rand_boolean (rand))
                                            : pv_walk_pick_file (rand);
}

static void
add_tab (PvWindow *window, GRand *rand)
{
  int kind = g_rand_int_range (rand, 0, 10);

  if (adw_tab_view_get_n_pages (pv_walk_get_tabs (window)) >= MAX_TABS)
    pv_walk_activate (window, "close-tab", NULL);
  else if (kind < 6)
    pv_walk_open (window, pick_input (rand));
  else if (kind < 8)
    pv_walk_activate (window, "connect", g_variant_new_string (""));
  else if (kind < 9)
    pv_walk_activate (window, "demo", NULL);
  else
    {
      const char *before = pick_input (rand);
      const char *after = pick_input (rand);

      g_test_message ("--compare %s %s", before, after);
      pv_window_take_origins_to_compare (window, pv_file_origin_new (before),
                                         pv_file_origin_new (after));
    }
}

static void
use_action (PvWindow *window, GRand *rand)
{
  static const char *const actions[] = {
    "open",    "save",    "save",  "add",   "export",     "export",           "compare",
    "compare", "details", "retry", "pause", "disconnect", "compare-last-run", "update-comparison",
    "follow",  "search",  "pause", "retry", "shortcuts",  "ask-address",
  };

  pv_walk_activate (window, PV_WALK_PICK (rand, actions), NULL);
}

static void
press_keys (PvWindow *window, GRand *rand)
{
  static const char *const keys[] = {
    "w",
    "s",
    "a",
    "d",
    "f",
    "r",
    "c",
    "p",
    "h",
    "shift+h",
    "t",
    "j",
    "comma",
    "period",
    "Up",
    "Down",
    "Left",
    "Right",
    "Home",
    "End",
    "Page_Down",
    "Tab",
    "Tab",
    "Return",
    "Escape",
    "space",
    "BackSpace",
    "Menu",
    "ctrl+f",
    "ctrl+g",
    "ctrl+Tab",
    "ctrl+b",
    "ctrl+c",
    "ctrl+Up",
    "alt+Down",
    "ctrl+w",
    "ctrl+r",
    "shift+Right",
    "Down",
    "ctrl+Down",
    "bracketright",
  };
  const char *first = PV_WALK_PICK (rand, keys);
  const char *second = PV_WALK_PICK (rand, keys);
  const char *third = PV_WALK_PICK (rand, keys);

  g_test_message ("keys %s %s %s", first, second, third);
  gtk_window_present (GTK_WINDOW (window));
  gdk_display_sync (gdk_display_get_default ());
  pv_test_xdotool ("key", "--delay", "0", first, second, third, NULL);
}

/* Without a window manager, a window lies in the corner of the screen. */
static void
use_pointer (PvWindow *window, GRand *rand)
{
  static const char *const buttons[] = { "1", "1", "1", "3", "4", "5" };
  const char *button = PV_WALK_PICK (rand, buttons);
  int width = gtk_widget_get_width (GTK_WIDGET (window));
  int height = gtk_widget_get_height (GTK_WIDGET (window));
  g_autofree char *x = g_strdup_printf ("%.0f", width * g_rand_double_range (rand, 0.03, 0.97));
  g_autofree char *y = g_strdup_printf ("%.0f", height * g_rand_double_range (rand, 0.15, 0.97));
  g_autofree char *to = g_strdup_printf ("%.0f", width * g_rand_double_range (rand, 0.03, 0.97));
  int kind = g_rand_int_range (rand, 0, 4);

  g_test_message ("%s with button %s at %s,%s", kind == 0 ? "drag" : "click", button, x, y);
  gtk_window_present (GTK_WINDOW (window));
  gdk_display_sync (gdk_display_get_default ());
  if (kind == 0)
    pv_test_xdotool ("mousemove", x, y, "mousedown", button, "mousemove", to, y, "mouseup", button,
                     NULL);
  else
    pv_test_xdotool ("mousemove", x, y, "click", "--delay", "1", "--repeat", kind == 1 ? "2" : "1",
                     button, NULL);
}

static void
use_control (PvWindow *window, GRand *rand)
{
  pv_walk_use_control (get_selected_tab (window), rand);
}

static void
search (PvWindow *window, GRand *rand)
{
  static const char *const queries[] = { "System", "e", "nothing like this", "" };
  GtkEditable *entry = pv_test_find_type (get_selected_tab (window), GTK_TYPE_SEARCH_ENTRY);
  const char *query = PV_WALK_PICK (rand, queries);

  if (entry == NULL)
    {
      pv_walk_activate (window, "search", NULL);
      return;
    }
  g_test_message ("search for “%s”", query);
  gtk_editable_set_text (entry, query);
  gtk_widget_activate_action (GTK_WIDGET (entry), "capture.next-match", NULL);
}

static void
switch_tab (PvWindow *window, GRand *rand)
{
  AdwTabView *tabs = pv_walk_get_tabs (window);
  int position = g_rand_int_range (rand, 0, adw_tab_view_get_n_pages (tabs));

  g_test_message ("tab %d", position);
  adw_tab_view_set_selected_page (tabs, adw_tab_view_get_nth_page (tabs, position));
}

/* Any tab, as its own close button does. */
static void
close_tab (PvWindow *window, GRand *rand)
{
  AdwTabView *tabs = pv_walk_get_tabs (window);
  int position = g_rand_int_range (rand, 0, adw_tab_view_get_n_pages (tabs));

  g_test_message ("close tab %d", position);
  adw_tab_view_close_page (tabs, adw_tab_view_get_nth_page (tabs, position));
}

static void
end_pipe (PvWindow *window G_GNUC_UNUSED, GRand *rand)
{
  g_test_message ("end a pipe");
  pv_walk_end_pipe (g_rand_boolean (rand));
}

static void
change_windows (PvWindow *window, GRand *rand)
{
  int kind = g_rand_int_range (rand, 0, 6);

  if (kind < 2)
    activate_on_application ("preferences");
  else if (kind == 2)
    activate_on_application ("about");
  else if (kind == 3)
    pv_walk_quit ();
  else if (g_list_length (gtk_application_get_windows (get_application ())) < MAX_WINDOWS)
    open_window ();
  else
    {
      g_test_message ("close the window");
      gtk_window_close (GTK_WINDOW (window));
    }
}

static void
use_window (GRand *rand)
{
  static const StepFunc steps[] = {
    add_tab,     add_tab,     use_action,  use_action,  use_action,  press_keys,     press_keys,
    use_pointer, use_pointer, use_pointer, use_control, use_control, use_control,    search,
    switch_tab,  close_tab,   end_pipe,    use_action,  use_control, change_windows,
  };
  StepFunc step = PV_WALK_PICK (rand, steps);
  PvWindow *window = pv_walk_pick_window (rand);

  (get_selected_tab (window) != NULL ? step : add_tab) (window, rand);
}

static void
use_chooser (GtkNativeDialog *chooser, GRand *rand)
{
  g_autofree char *name = NULL;

  if (g_rand_int_range (rand, 0, 5) == 0)
    pv_walk_answer_chooser (NULL);
  else if (gtk_file_chooser_get_action (GTK_FILE_CHOOSER (chooser)) == GTK_FILE_CHOOSER_ACTION_OPEN)
    pv_walk_answer_chooser (pick_input (rand));
  else if (g_str_equal (gtk_native_dialog_get_title (chooser), "Save Capture"))
    pv_walk_answer_chooser (
        pv_walk_plan_save (PV_WINDOW (gtk_native_dialog_get_transient_for (chooser))));
  else
    {
      name = gtk_file_chooser_get_current_name (GTK_FILE_CHOOSER (chooser));
      pv_walk_answer_chooser (pv_walk_plan_export (name));
    }
}

/* The About window has links, which would open a browser. */
static void
use_dialog (GtkWindow *dialog, GRand *rand)
{
  if (ADW_IS_ABOUT_WINDOW (dialog) || GTK_IS_SHORTCUTS_WINDOW (dialog)
      || g_rand_int_range (rand, 0, 8) == 0)
    {
      g_test_message ("close %s", G_OBJECT_TYPE_NAME (dialog));
      gtk_window_close (dialog);
    }
  else
    pv_walk_use_control (dialog, rand);
}

static void
wait_ms (int duration_ms)
{
  gint64 end_us = g_get_monotonic_time () + duration_ms * G_TIME_SPAN_MILLISECOND;

  if (duration_ms > 0)
    g_test_message ("wait %d ms", duration_ms);
  PV_WAIT_UNTIL (g_get_monotonic_time () >= end_us);
}

void
pv_walk_step (GRand *rand)
{
  static const int waits_ms[] = { 0, 0, 0, 0, 1, 1, 30, 150 };
  int duration_ms = PV_WALK_PICK (rand, waits_ms);
  /* A desktop's Quit reaches the application whatever dialog is open. */
  gboolean quits = g_rand_int_range (rand, 0, 20) == 0;

  if (pv_walk_get_chooser () == NULL && pv_walk_get_dialog () == NULL)
    use_window (rand);
  else if (quits)
    pv_walk_quit ();
  else if (pv_walk_get_chooser () != NULL)
    use_chooser (pv_walk_get_chooser (), rand);
  else
    use_dialog (pv_walk_get_dialog (), rand);
  wait_ms (duration_ms);
}
