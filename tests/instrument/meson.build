instrument_tests = [
]

foreach name : instrument_tests
  test(name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: [support_dep, wire_dep],
               override_options: test_options),
    suite: 'instrument', env: test_env, protocol: 'tap', timeout: 120,
  )
endforeach
