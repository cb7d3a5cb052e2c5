benchmarks += {
  'name': 'lattice_speed',
  'sources': files('lattice.cpp'),
  'native_peers': files('openmp.cpp'),
  'cuda_peers': files('cuda.cpp'),
  'flags': ['-I' + root / 'samples'],
  'dependencies': [dependency('openmp', required: false)],
}
