ui_sources = files(
  'capture/pv-capture-tab.c',
  'capture/pv-capture-view.c',
  'capture/pv-editor.c',
  'capture/pv-rate-banner.c',
  'capture/pv-save-bar.c',
  'capture/pv-status-line.c',
  'details/pv-capture-facts.c',
  'details/pv-details-dialog.c',
  'details/pv-marker-row.c',
  'inspector/pv-inspector.c',
  'inspector/pv-span-facts.c',
  'origins/pv-file-origin.c',
  'origins/pv-live-origin.c',
  'origins/pv-origin.c',
  'pages/pv-page-deck.c',
  'pages/pv-stats-page.c',
  'pv-application.c',
  'pv-document.c',
  'pv-progress.c',
  'pv-runner.c',
  'start/pv-address-entry.c',
  'start/pv-recent-list.c',
  'start/pv-recents.c',
  'start/pv-start-page.c',
  'timeline/pv-backdrop.c',
  'timeline/pv-frame-strip.c',
  'timeline/pv-lanes-area.c',
  'timeline/pv-lanes-input.c',
  'timeline/pv-timeline-view.c',
  'widgets/pv-column.c',
  'widgets/pv-data-table.c',
  'widgets/pv-empty-pane.c',
  'widgets/pv-swatch.c',
  'window/pv-window-actions.c',
  'window/pv-window-closing.c',
  'window/pv-window-export.c',
  'window/pv-window-files.c',
  'window/pv-window.c',
)

ui_uses = [live_dep, timeline_dep, dependency('libadwaita-1', version: '>= 1.2', include_type: 'system')]

# Nothing refers to the resources by name, so they are linked whole.
ui_resources = static_library('pv-ui-resources',
  gnome.compile_resources('pv-resources', 'profviewer.gresource.xml', c_name: 'pv',
                          source_dir: ['.', '../../data']),
  dependencies: gio_dep,
)

ui_dep = declare_dependency(
  link_with: static_library('pv-ui', ui_sources, dependencies: ui_uses,
                            include_directories: src_include),
  link_whole: ui_resources,
  include_directories: src_include,
  dependencies: ui_uses,
)

viewer_exe = executable('profviewer', 'main.c', dependencies: ui_dep, install: true)
