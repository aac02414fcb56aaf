fuzz_uses = [support_dep, formats_dep, timeline_dep, profviewer_static_dep, instrument_uses]
fuzz_dep = declare_dependency(
  link_with: static_library('pv-fuzz',
    'pv-fuzz-edges.c', 'pv-fuzz-examine.c', 'pv-fuzz-files.c', 'pv-fuzz-library.c', 'pv-fuzz-live.c',
    'pv-fuzz-pvcap.c', 'pv-fuzz-samples.c', 'pv-fuzz.c',
    dependencies: fuzz_uses, override_options: test_options,
  ),
  link_args: '-Wl,--wrap=pv_store_read',
  dependencies: fuzz_uses,
)

test('replay',
  executable('test-replay', 'test-replay.c', dependencies: fuzz_dep, override_options: test_options),
  suite: 'fuzz', env: test_env, protocol: 'tap', timeout: 120,
)

# build-aux/fuzz links this with libFuzzer. Other builds only see that it still compiles.
fuzzer_lib = static_library('pv-fuzzer', 'fuzzer.c', 'mutator.c', dependencies: fuzz_dep,
                            override_options: test_options)
if get_option('fuzzer')
  executable('fuzzer', link_whole: fuzzer_lib, dependencies: fuzz_dep, link_args: '-fsanitize=fuzzer')
endif
