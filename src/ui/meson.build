ui_sources = files(
  'pv-document.c',
)

ui_uses = [live_dep, timeline_dep, dependency('libadwaita-1', version: '>= 1.2', include_type: 'system')]
ui_dep = declare_dependency(
  link_with: static_library('pv-ui', ui_sources, dependencies: ui_uses,
                            include_directories: src_include),
  include_directories: src_include,
  dependencies: ui_uses,
)
