formats_tests = [
  'crop',
  'devtools-decoder',
  'devtools-recordings',
  'every-importer',
  'export',
  'foreign',
  'import',
  'json-fast-paths',
  'json-pipeline',
  'json-reader',
  'line-reader',
  'merge',
  'microprofile',
  'o3de',
  'remotery-log',
  'remotery',
  'reports',
  'sched',
  'stream-decoder',
  'stream-notes',
  'trace-event',
  'trace-matcher',
  'trace-system',
  'zone-sorter',
]

foreach name : formats_tests
  test(name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: [support_dep, formats_dep, analysis_dep],
               override_options: test_options),
    suite: 'formats', env: test_env, protocol: 'tap', timeout: 120,
  )
endforeach
