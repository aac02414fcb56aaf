analysis_sources = files(
  'pv-units.c',
)

analysis_uses = [model_dep]
analysis_dep = declare_dependency(
  link_with: static_library('pv-analysis', analysis_sources, dependencies: analysis_uses,
                            include_directories: src_include),
  include_directories: src_include,
  dependencies: analysis_uses,
)
