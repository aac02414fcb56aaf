live_tests = [
  'address',
  'connection',
]

foreach name : live_tests
  test(name,
    executable('test-' + name, 'test-' + name + '.c', 'pv-live-test.c', dependencies: [support_dep, live_dep, analysis_dep],
               override_options: test_options),
    suite: 'live', env: test_env, protocol: 'tap', timeout: 120,
  )
endforeach
