profviewer_dep = declare_dependency(include_directories: include_directories('.'))
profviewer_static_dep = profviewer_dep
