bench_names = [
  'builder',
  'import',
  'json',
  'live',
  'open',
  'paint',
  'scale',
  'soak',
  'stats',
]

make_zones = executable('make-zones', 'make-zones.c', override_options: test_options,
                        dependencies: [profviewer_dep, dependency('glib-2.0')])
make_trace = executable('make-trace', 'make-trace.c', override_options: test_options)
bench_uses = [support_dep, formats_dep, dependency('gio-unix-2.0')]
bench_dep = declare_dependency(
  link_with: static_library('pv-bench', 'pv-bench.c', 'pv-producer.c',
                            dependencies: bench_uses,
                            override_options: test_options),
  dependencies: bench_uses,
)

repeat_capture = executable('repeat-capture', 'repeat-capture.c', dependencies: bench_dep,
                            override_options: test_options)
bench_programs = [cli_exe, make_trace, make_zones, repeat_capture]

foreach name : bench_names
  benchmark(name,
    executable('bench-' + name, 'bench-' + name + '.c',
               dependencies: [bench_dep, timeline_dep, live_dep], override_options: test_options),
    env: test_env, depends: bench_programs, verbose: true, timeout: 1800,
  )
endforeach

if build_viewer and can_show_windows
  program = executable('bench-window', 'bench-window.c', dependencies: [bench_dep, ui_dep],
                       link_with: window_harness, override_options: test_options)
  benchmark('window', xvfb_run, args: [window_args, program],
            env: test_env, depends: bench_programs, verbose: true, timeout: 600)

  program = executable('bench-window-live', 'bench-window-live.c',
                       dependencies: [bench_dep, ui_dep], link_with: window_harness,
                       override_options: test_options)
  benchmark('window-live', xvfb_run, args: [window_args, program],
            env: test_env, depends: bench_programs, verbose: true, timeout: 600)
endif

if build_viewer
  benchmark('table', executable('bench-table', 'bench-table.c', dependencies: [bench_dep, ui_dep],
                                override_options: test_options),
            env: test_env, verbose: true)
endif

# With the shared library, as most programs use it.
benchmark('zone',
  executable('bench-zone', 'bench-zone.c', '../instrument/pv-test-viewer.c',
             include_directories: '../instrument',
             c_args: microprofile_dep.found() ? '-DHAVE_MICROPROFILE' : [],
             dependencies: [bench_dep, wire_dep, profviewer_dep, microprofile_dep],
             override_options: test_options),
  env: test_env, verbose: true,
)
