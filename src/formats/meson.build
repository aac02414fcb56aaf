formats_sources = files(
)

formats_uses = [model_dep, wire_dep, json_dep]
formats_dep = declare_dependency(
  link_with: static_library('pv-formats', formats_sources, dependencies: formats_uses,
                            include_directories: src_include),
  include_directories: src_include,
  dependencies: formats_uses,
)
