demo_tests = [
  'demo',
]

foreach name : demo_tests
  test(name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: [support_dep],
               override_options: test_options),
    suite: 'demo', env: test_env, protocol: 'tap', timeout: 120, depends: demo_exe,
  )
endforeach
