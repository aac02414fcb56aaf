#include "cli/pv-command.h"

const PvCommand pv_command_tree = { .name = "tree", .operands = "FILE...", .summary = "tree" };
