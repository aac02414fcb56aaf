instrument_tests = [
  'clock',
  'commands',
  'endpoint',
  'process',
  'stream',
  'viewers',
]

test_viewer = static_library('pv-test-viewer', 'pv-test-viewer.c',
  dependencies: [gio_dep, wire_dep, profviewer_static_dep], override_options: test_options,
)

foreach name : instrument_tests
  test(name,
    executable('test-' + name, 'test-' + name + '.c', link_with: test_viewer,
               dependencies: [gio_dep, wire_dep, profviewer_static_dep],
               override_options: test_options),
    suite: 'instrument', env: test_env, protocol: 'tap', timeout: 120,
  )
endforeach

macro_sources = { 'c': files('every-macro.c') }
if add_languages('cpp', required: false, native: false)
  macro_sources += {
    'cpp': import('fs').copyfile('every-macro.c', 'every-macro.cpp'),
  }
endif

disabled_dep = declare_dependency(
  compile_args: '-DPROFVIEWER_DISABLE',
  dependencies: profviewer_dep.partial_dependency(includes: true),
)

foreach language, source : macro_sources
  foreach variant, dep : { 'shared': profviewer_dep, 'disabled': disabled_dep }
    name = 'macros-@0@-@1@'.format(language, variant)
    test(name, executable(name, source, dependencies: dep, cpp_args: '-Wold-style-cast'),
         suite: 'instrument')
  endforeach
endforeach

test('exports', find_program('check-exports.sh'), args: libprofviewer.get_shared_lib(),
     suite: 'instrument')
