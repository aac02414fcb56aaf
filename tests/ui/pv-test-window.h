/* Runs the viewer in the test's process, and sends it real input with xdotool. */
#pragma once

#include "ui/window/pv-window.h"

/* In place of g_test_init(). Starts the application, with a home folder of its own. */
void pv_test_app_init (int *argc, char ***argv);
/* In place of g_test_run(). */
int pv_test_app_run (void);

/* GTK's file chooser leaks, in frames that no suppression can tell from ours. Under LeakSanitizer
 * this checks for leaks now and not at exit, so register the tests that open a chooser last. */
void pv_test_end_leak_checking (void);

/* Runs the main loop until CONDITION holds, and fails the test if it never does. */
#define PV_WAIT_UNTIL(condition)                                                                   \
  for (gint64 since_us = g_get_monotonic_time (); !(condition);)                                   \
  pv_test_wait_step (since_us, #condition, G_STRLOC)

void pv_test_wait_step (gint64 since_us, const char *condition, const char *place);

/* A window that is shown and has the keyboard. */
PvWindow *pv_test_window_new (void);
/* Shows any window, and gives it the keyboard, as a window manager would. */
void pv_test_focus (gpointer window);
/* Waits for a window with TITLE, or a message dialog with that heading, and focuses it. */
GtkWindow *pv_test_wait_for_dialog (const char *title);
/* Waits for the file chooser with TITLE, and types PATH into it. */
void pv_test_choose_file (const char *title, const char *path);

/* The first mapped widget below ROOT that has TYPE, or is a label that contains TEXT; or NULL. */
gpointer pv_test_find_type (gpointer root, GType type);
GtkWidget *pv_test_find_text (gpointer root, const char *text);

/* These return once the input is sent. Wait for its effect. */
void pv_test_xdotool (const char *first, ...) G_GNUC_NULL_TERMINATED;
void pv_test_press (const char *key);
void pv_test_type (const char *text);
void pv_test_click_at (gpointer widget, double x, double y);
void pv_test_click_times_at (gpointer widget, double x, double y, const char *n_clicks);
/* Waits for a label that contains TEXT, and clicks it. */
void pv_test_click_text (gpointer root, const char *text);
