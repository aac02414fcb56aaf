support_sources = files(
)

support_uses = [model_dep, json_dep]
support_dep = declare_dependency(
  link_with: static_library('pv-test-support', support_sources, dependencies: support_uses,
                            override_options: test_options),
  include_directories: include_directories('..'),
  dependencies: support_uses,
)
