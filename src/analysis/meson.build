analysis_sources = files(
  'pv-call-times.c',
  'pv-call-tree-accumulator.c',
  'pv-call-tree-find.c',
  'pv-call-tree-paths.c',
  'pv-call-tree-views.c',
  'pv-call-tree.c',
  'pv-children.c',
  'pv-continuation.c',
  'pv-cores.c',
  'pv-frame-series.c',
  'pv-frames.c',
  'pv-histogram.c',
  'pv-json-writer.c',
  'pv-messages.c',
  'pv-name-calls.c',
  'pv-notices.c',
  'pv-report-table.c',
  'pv-scope.c',
  'pv-search.c',
  'pv-stats-report.c',
  'pv-stats.c',
  'pv-sums.c',
  'pv-tree-report.c',
  'pv-units.c',
)

analysis_uses = [model_dep, json_dep]
analysis_dep = declare_dependency(
  link_with: static_library('pv-analysis', analysis_sources, dependencies: analysis_uses,
                            include_directories: src_include),
  include_directories: src_include,
  dependencies: analysis_uses,
)
