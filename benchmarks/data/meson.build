benchmarks += {
  'name': 'layouts_speed',
  'sources': files('layouts.cpp'),
  'native_peers': files('native_peers.cpp'),
  'cuda_peers': files('cuda_peers.cpp'),
}
