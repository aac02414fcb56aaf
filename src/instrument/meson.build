instrument_sources = files(
  'profviewer.c',
  'pvi-access.c',
  'pvi-announcement.c',
  'pvi-buffer.c',
  'pvi-captures.c',
  'pvi-client.c',
  'pvi-clock.c',
  'pvi-collector.c',
  'pvi-commands.c',
  'pvi-context.c',
  'pvi-cut.c',
  'pvi-encoder.c',
  'pvi-events.c',
  'pvi-groups.c',
  'pvi-history.c',
  'pvi-http.c',
  'pvi-listener.c',
  'pvi-names.c',
  'pvi-overhead.c',
  'pvi-recording.c',
  'pvi-records.c',
  'pvi-runs.c',
  'pvi-server.c',
  'pvi-sink.c',
  'pvi-sites.c',
  'pvi-sockets.c',
  'pvi-switches.c',
  'pvi-thread.c',
)

# wslay has no pkg-config file on Debian.
instrument_uses = [wire_dep, threads_dep, dependency('libmd'), cc.find_library('wslay')]

# nodelete: threads run our destructor at their exit, which may come after a dlclose.
libprofviewer = both_libraries('profviewer', instrument_sources,
  dependencies: instrument_uses,
  gnu_symbol_visibility: 'hidden',
  link_args: ['-Wl,-z,nodelete'],
  version: '0.1.0',
  install: true,
)

profviewer_dep = declare_dependency(
  link_with: libprofviewer.get_shared_lib(),
  include_directories: include_directories('.'),
  dependencies: threads_dep,
)
profviewer_static_dep = declare_dependency(
  link_with: libprofviewer.get_static_lib(),
  include_directories: include_directories('.'),
  dependencies: threads_dep,
)
meson.override_dependency('profviewer', profviewer_dep)

install_headers('profviewer.h')
import('pkgconfig').generate(libprofviewer,
  description: 'Instruments a program for the Profviewer frame profiler',
)
