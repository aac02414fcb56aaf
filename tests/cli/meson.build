cli_tests = [
]

foreach name : cli_tests
  test(name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: [support_dep, cli_dep],
               override_options: test_options),
    suite: 'cli', env: test_env, protocol: 'tap', timeout: 120,
  )
endforeach
