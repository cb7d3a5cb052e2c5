tests += [
  {'name': 'core_loops', 'sources': files('loops.cpp'), 'long': true},
  {'name': 'core_reductions', 'sources': files('reductions.cpp'), 'long': true},
  {
    'name': 'core_refusals',
    'sources': files('refusals.cpp'),
    'nvcc_flags': ['--diag-suppress=20208'],  # that the GPU has no long double
    'cpu_targets': false,
  },
  {
    'name': 'core_host',
    'host_sources': files('host.cpp', 'allocation.cpp'),
    'dependencies': [tbb_dep],
    'cpu_targets': false,
  },
  {
    'name': 'core_process',
    'sources': files('process.cpp'),
    'own_main': true,
    'linux': true,
    'cpu_targets': false,
  },
  {
    'name': 'core_checked',
    'sources': files('checked.cpp'),
    'flags': ['-DTRINE_CHECKED'],
    'cpu_targets': false,
  },
]
