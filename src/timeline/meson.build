timeline_sources = files(
  'pv-arrangement.c',
  'pv-canvas.c',
  'pv-frame-index.c',
  'pv-hit.c',
  'pv-labels.c',
  'pv-lane-class.c',
  'pv-layout-find.c',
  'pv-layout.c',
  'pv-paint-header.c',
  'pv-paint-overlays.c',
  'pv-paint-spans.c',
  'pv-painter.c',
  'pv-painting.c',
  'pv-palette.c',
  'pv-render.c',
  'pv-ruler.c',
  'pv-run-lanes.c',
  'pv-strip.c',
  'pv-tip.c',
  'pv-viewport.c',
  'pv-zone-lane.c',
)

timeline_uses = [analysis_dep, pango_dep]
timeline_dep = declare_dependency(
  link_with: static_library('pv-timeline', timeline_sources, dependencies: timeline_uses,
                            include_directories: src_include),
  include_directories: src_include,
  dependencies: timeline_uses,
)
