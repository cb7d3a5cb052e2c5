tests += [
  {
    'name': 'cpu_threads',
    'host_sources': files('threads.cpp', 'allocation.cpp', 'team.cpp', 'new_arrays.cpp'),
    'dependencies': [tbb_dep],
    'cpu_targets': false,
  },
  {
    'name': 'cpu_openmp',
    'sources': files('openmp.cpp'),
    'host_sources': files('openmp_team.cpp'),
    'dependencies': [dependency('openmp', required: false)],
    'cpu_targets': false,
  },
]
