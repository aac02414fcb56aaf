# The plugins and their host share one libprofviewer.so, as in an engine.
guest_needs = [
  cli_exe,
  executable('guest', 'guest.c', dependencies: [profviewer_dep, dependency('dl')],
             override_options: test_options),
]
foreach plugin : ['first', 'second']
  guest_needs += shared_module(plugin, 'plugin.c', c_args: '-DPLUGIN_NAME="@0@"'.format(plugin),
                               dependencies: profviewer_dep, override_options: test_options)
endforeach

guide_env = environment({ 'CC': ' '.join(cc.cmd_array()) })
if add_languages('cpp', required: false, native: false)
  guest_needs += executable('guest-cpp', 'guest.cpp', dependencies: profviewer_dep,
                            override_options: test_options)
  guide_env.set('CXX', ' '.join(meson.get_compiler('cpp').cmd_array()))
endif

guest_env = cli_env
guest_env.set('PV_GUESTS', meson.current_build_dir())
test('guests',
  executable('test-guests', 'test-guests.c', dependencies: [support_dep, cli_dep],
             override_options: test_options),
  suite: 'guide', env: guest_env, depends: guest_needs, protocol: 'tap', timeout: 120,
)

# The examples are built as a user builds them, which is without sanitizers.
if get_option('b_sanitize') == 'none'
  foreach way : ['pkg-config', 'subproject']
    test('examples-' + way, find_program('check-examples.sh'),
      args: [way, meson.project_source_root(), meson.project_build_root()],
      suite: 'guide', env: guide_env, depends: libprofviewer.get_shared_lib(), timeout: 180,
    )
  endforeach
endif
