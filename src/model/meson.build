model_sources = files(
)

model_uses = [gio_dep, zstd_dep, math_dep]
model_dep = declare_dependency(
  link_with: static_library('pv-model', model_sources, dependencies: model_uses,
                            include_directories: src_include),
  include_directories: src_include,
  dependencies: model_uses,
)
