tests += [
  {
    'name': 'machine_planner',
    'sources': files('residency.cpp', 'concurrency.cpp'),
    'host_sources': files('faults.cpp', 'ordering.cpp'),
    'cpu_targets': false,
  },
  {
    'name': 'machine_openmp',
    'sources': files('openmp.cpp'),
    'host_sources': files('openmp_team.cpp'),
    'dependencies': [dependency('openmp', required: false)],
    'cpu_targets': false,
  },
  {
    'name': 'machine_compare',
    'host_sources': files('compare.cpp'),
    'cuda_sources': files('compare_gpu.cpp'),
    'env': {'TRINE_COMPARE': '1'},
    'cpu_targets': false,
  },
  {'name': 'machine_cuda', 'cuda_sources': files('cuda.cpp'), 'cpu_targets': false},
]
