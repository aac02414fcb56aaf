timeline_sources = files(
)

timeline_uses = [analysis_dep, pango_dep]
timeline_dep = declare_dependency(
  link_with: static_library('pv-timeline', timeline_sources, dependencies: timeline_uses,
                            include_directories: src_include),
  include_directories: src_include,
  dependencies: timeline_uses,
)
