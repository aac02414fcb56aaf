live_sources = files(
  'pv-address.c',
  'pv-announcements.c',
  'pv-connection.c',
  'pv-demo-launcher.c',
  'pv-devtools-request.c',
  'pv-devtools-source.c',
  'pv-devtools-target.c',
  'pv-download.c',
  'pv-exchange.c',
  'pv-http.c',
  'pv-live-error.c',
  'pv-mailbox.c',
  'pv-message-limit.c',
  'pv-microprofile-groups.c',
  'pv-microprofile-source.c',
  'pv-probe.c',
  'pv-profviewer-source.c',
  'pv-protocol.c',
  'pv-receiver.c',
  'pv-remotery-source.c',
  'pv-request-queue.c',
  'pv-socket-meter.c',
  'pv-source.c',
  'pv-web-socket.c',
)

live_uses = [formats_dep, soup_dep]
live_dep = declare_dependency(
  link_with: static_library('pv-live', live_sources, dependencies: live_uses,
                            include_directories: src_include),
  include_directories: src_include,
  dependencies: live_uses,
)
