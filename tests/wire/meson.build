wire_tests = [
  'wire',
]

foreach name : wire_tests
  test(name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: [support_dep, wire_dep],
               override_options: test_options),
    suite: 'wire', env: test_env, protocol: 'tap', timeout: 120,
  )
endforeach
