live_tests = [
  'address',
  'connection',
  'demo-launcher',
  'devtools-faults',
  'devtools',
  'network',
  'recording',
  'remotery-source',
]

subject_exe = executable('subject', 'subject.c', dependencies: [profviewer_static_dep, threads_dep],
                         override_options: test_options)

foreach name : live_tests
  test(name,
    executable('test-' + name, 'test-' + name + '.c', 'pv-live-test.c',
               dependencies: [support_dep, live_dep, analysis_dep], override_options: test_options),
    suite: 'live', env: test_env, protocol: 'tap', timeout: 120, depends: [subject_exe, demo_exe],
  )
endforeach
