demo_sources = files(
  'pv-flock.c',
  'pv-job-pool.c',
  'pv-picture.c',
  'pv-terrain.c',
)

demo_exe = executable('profviewer-demo', 'main.c', demo_sources,
  dependencies: [profviewer_static_dep, threads_dep, math_dep],
  install: true,
)
