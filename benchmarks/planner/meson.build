benchmarks += {
  'name': 'machine_speed',
  'sources': files('planner.cpp', 'scaling.cpp'),
  'cuda_peers': files('cuda_peers.cpp'),
  'flags': ['-I' + root / 'samples'],
}
