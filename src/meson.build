# Headers are included by folder, as in "model/pv-snapshot.h".
src_include = include_directories('.')
configure_file(output: 'pv-config.h', configuration: config)

subdir('wire')
subdir('instrument')

if build_tools
  subdir('demo')
  subdir('model')
  subdir('formats')
  subdir('live')
  subdir('analysis')
  subdir('timeline')
  subdir('cli')
endif

if build_viewer
  subdir('ui')
endif
