benchmarks += {
  'name': 'lanes_speed',
  'sources': files('inner_loops.cpp', 'molecules.cpp'),
  'native_peers': files('natural_loops.cpp', 'vector_loops.cpp'),
  'fast_peers': files('vector_loops.cpp'),
  'cuda_peers': files('cuda.cpp'),
  'fast_cuda_peers': files('fast_cuda.cpp'),
  'flags': ['-I' + root / 'samples'],
  'dependencies': [dependency('openmp', required: false)],
}
