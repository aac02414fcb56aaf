/* The members of the rows in pv-fuzz.c. */
#pragma once

#include "fuzz/pv-fuzz.h"

typedef gboolean PvFuzzRun (const PvFuzzTarget *self, PvFuzzInput input);
typedef void PvFuzzAddSeeds (const PvFuzzTarget *self, const GPtrArray *samples, GPtrArray *seeds);

PvFuzzRun pv_fuzz_run_importer, pv_fuzz_run_any_file;
PvFuzzAddSeeds pv_fuzz_seed_importer, pv_fuzz_seed_any_file;

PvFuzzRun pv_fuzz_run_stream, pv_fuzz_run_remotery, pv_fuzz_run_microprofile, pv_fuzz_run_devtools;
PvFuzzAddSeeds pv_fuzz_seed_remotery, pv_fuzz_seed_microprofile, pv_fuzz_seed_devtools;

PvFuzzRun pv_fuzz_run_pvcap, pv_fuzz_run_blocks;
PvFuzzAddSeeds pv_fuzz_seed_pvcap, pv_fuzz_seed_blocks;

PvFuzzRun pv_fuzz_run_http, pv_fuzz_run_command;
PvFuzzAddSeeds pv_fuzz_seed_http, pv_fuzz_seed_command;
