/* What a viewer asks for: one JSON object in each text message. Any thread. */

#pragma once

#include "instrument/profviewer.h"
#include "wire/pv-wire.h"

enum
{
  PVI_COMMAND_MAX_SIZE = 16384,
};

/* {"command": "switch", "enabled": true, "group": "NAME"} */
typedef struct
{
  bool enabled;
  char group[PV_WIRE_MAX_STRING_SIZE + 1]; /* empty for profiling as a whole */
} PviCommand;

/* False for anything but a known command. Unknown keys are skipped. TEXT needs no terminator. */
bool pvi_command_parse (PviCommand *self, const uint8_t *text, size_t size);

/* Obeys one message, or ignores it. */
static inline void
pvi_commands_run (const uint8_t *text, size_t size)
{
  PviCommand command;

  if (!pvi_command_parse (&command, text, size))
    return;

  if (command.group[0] != '\0')
    profviewer_set_group_enabled (command.group, command.enabled);
  else
    profviewer_set_enabled (command.enabled);
}
