analysis_tests = [
  'aggregates',
  'call-tree-views',
  'call-tree',
  'change-summary',
  'comparison',
  'frames',
  'histogram',
  'hitches',
  'long-run',
  'long-runs',
  'name-calls',
  'preemption',
  'report-table',
  'run-profile',
  'scheduling',
  'search',
  'significance',
  'statistics',
  'stats-by',
  'stats-let-go',
  'stats-summaries',
  'typical-call',
  'units',
]

foreach name : analysis_tests
  test(name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: [support_dep, analysis_dep],
               override_options: test_options),
    suite: 'analysis', env: test_env, protocol: 'tap', timeout: 120,
  )
endforeach
