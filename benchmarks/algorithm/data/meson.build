benchmarks += [
  {
    'name': 'algorithm_speed',
    'sources': files('algorithms.cpp', 'selection.cpp'),
    'peers': files('host_peers.cpp'),
    'cuda_peers': files('cub_peers.cpp'),
  },
]
