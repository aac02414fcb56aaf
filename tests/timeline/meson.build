timeline_tests = [
  'alignment',
  'flame-scene',
  'frame-index',
  'gap-index',
  'layout',
  'let-go',
  'marks',
  'painting',
  'png',
  'viewport',
]

foreach name : timeline_tests
  test(name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: [support_dep, timeline_dep],
               override_options: test_options),
    suite: 'timeline', env: test_env, protocol: 'tap', timeout: 120,
  )
endforeach
