benchmarks += [
  {
    'name': 'scan_speed',
    'sources': files('scan.cpp'),
    'peers': files('thrust.cpp'),
    'native_peers': files('openmp.cpp'),
    'dependencies': [dependency('openmp', required: false)],
    'cuda_peers': files('cub.cpp'),
  },
]
