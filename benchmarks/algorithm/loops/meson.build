benchmarks += {
  'name': 'core_speed',
  'sources': files('level.cpp', 'stream.cpp', 'calls.cpp', 'short_loops.cpp'),
  'peers': files('tbb_peers.cpp'),
  'fast_peers': files('fast_peers.cpp'),
  'native_peers': files('native_peers.cpp', 'openmp_peers.cpp'),
  'dependencies': [dependency('openmp', required: false)],
  'cuda_peers': files('cuda_peers.cpp'),
  'flags': ['-I' + root / 'samples'],
}
