highway = dependency('libhwy-contrib', version: '>=1.1', required: false, include_type: 'system')
benchmarks += {
  'name': 'algorithm_speed',
  'sources': files('algorithms.cpp', 'selection.cpp'),
  'peers': files('host_peers.cpp'),
  'native_peers': files('native_peers.cpp'),
  'cuda_peers': files('cub_peers.cpp'),
  'flags': highway.found() ? ['-DHAVE_VQSORT'] : [],
  'dependencies': highway.found() ? [highway, dependency('libhwy')] : [],
}
