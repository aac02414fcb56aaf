ui_tests = [
]

foreach name : ui_tests
  test(name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: [support_dep, ui_dep],
               override_options: test_options),
    suite: 'ui', env: test_env, protocol: 'tap', timeout: 120,
  )
endforeach
