/* The commands of profviewer-cli. A new one is a file, and a row of the table in main.c. */
#pragma once

#include <glib.h>

typedef enum
{
  PV_EXIT_DONE = 0,
  PV_EXIT_REGRESSION = 1,
  PV_EXIT_FAILED = 2,
} PvExitStatus;

typedef struct
{
  const char *name;
  const char *operands; /* this and the summary are translated when they are shown */
  const char *summary;
  /* Adds the options, whose values the command keeps until `clear`. */
  void (*add_options) (GOptionContext *context);
  /* OPERANDS ends with NULL. Sets ERROR exactly when it returns PV_EXIT_FAILED; a G_OPTION_ERROR
   * is a mistake on the command line. */
  PvExitStatus (*run) (const char *const *operands, GError **error);
  void (*clear) (void);
} PvCommand;

extern const PvCommand pv_command_stats;
extern const PvCommand pv_command_record;
extern const PvCommand pv_command_render;
extern const PvCommand pv_command_tree;
extern const PvCommand pv_command_convert;
extern const PvCommand pv_command_compare;
extern const PvCommand pv_command_hitches;
