benchmarks += {
  'name': 'stencils_speed',
  'sources': files('stencils.cpp'),
  'native_peers': files('native_peers.cpp'),
  'cuda_peers': files('cuda_peers.cpp'),
}
