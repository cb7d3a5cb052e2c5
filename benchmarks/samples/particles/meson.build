benchmarks += {
  'name': 'particles_speed',
  'sources': files('particles.cpp'),
  'native_peers': files('tbb.cpp'),
  'cuda_peers': files('cuda.cpp'),
  'flags': ['-I' + root / 'samples'],
}
