cli_sources = files(
)

cli_uses = [live_dep, timeline_dep]
cli_dep = declare_dependency(
  link_with: static_library('pv-cli', cli_sources, dependencies: cli_uses,
                            include_directories: src_include),
  include_directories: src_include,
  dependencies: cli_uses,
)
