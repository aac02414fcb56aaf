if build_viewer
  install_data('icons' / app_id + '.svg',
               install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps')

  schema = files(app_id + '.gschema.xml')
  install_data(schema, install_dir: get_option('datadir') / 'glib-2.0/schemas')
  compiled_schemas = gnome.compile_schemas(build_by_default: true, depend_files: schema)
  gnome.post_install(glib_compile_schemas: true)
endif
