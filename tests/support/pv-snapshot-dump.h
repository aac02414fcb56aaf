#pragma once

#include "model/pv-snapshot.h"

/* Everything in SNAPSHOT as text, a line per record, for comparing captures. */
char *pv_test_dump_snapshot (PvSnapshot *snapshot);
