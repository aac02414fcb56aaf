#include "cli/pv-command.h"

const PvCommand pv_command_convert = { .name = "convert",
                                       .operands = "FILE...",
                                       .summary = "convert" };
