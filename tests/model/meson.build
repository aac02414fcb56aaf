model_tests = [
  'budgets',
  'builder',
  'codec',
  'crafted',
  'damage',
  'let-go',
  'parallel',
  'pvcap',
  'reading',
  'sealing',
  'sorting-queue',
  'text',
  'unsaved-run',
]

foreach name : model_tests
  test(name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: [support_dep],
               override_options: test_options),
    suite: 'model', env: test_env, protocol: 'tap', timeout: 120,
  )
endforeach
