formats_sources = files(
  'pv-decoder.c',
  'pv-import.c',
  'pv-input.c',
  'pv-json-reader.c',
  'pv-json-record.c',
  'pv-json-scan.c',
  'pv-json-value.c',
  'pv-lane-index.c',
  'pv-note-store.c',
  'pv-pair-table.c',
  'pv-span-list.c',
  'pv-stream-decoder.c',
  'pv-stream-records.c',
  'pv-trace-async.c',
  'pv-trace-counters.c',
  'pv-trace-decoder.c',
  'pv-trace-event.c',
  'pv-trace-flows.c',
  'pv-trace-matcher.c',
  'pv-trace-names.c',
  'pv-trace-threads.c',
  'pv-trace.c',
  'pv-zone-sorter.c',
)

formats_uses = [model_dep, wire_dep, json_dep]
formats_dep = declare_dependency(
  link_with: static_library('pv-formats', formats_sources, dependencies: formats_uses,
                            include_directories: src_include),
  include_directories: src_include,
  dependencies: formats_uses,
)
