timeline_tests = [
  'frame-index',
  'layout',
  'painting',
  'viewport',
]

# Drawing text loads Fontconfig, as a window does.
timeline_env = test_env
timeline_env.append('LSAN_OPTIONS', 'suppressions=' + meson.project_source_root() / 'tests/ui/lsan.supp')

foreach name : timeline_tests
  test(name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: [support_dep, timeline_dep],
               override_options: test_options),
    suite: 'timeline', env: timeline_env, protocol: 'tap', timeout: 120,
  )
endforeach
