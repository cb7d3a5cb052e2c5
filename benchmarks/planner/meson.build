benchmarks += {
  'name': 'machine_speed',
  'sources': files('load.cpp', 'planner.cpp', 'scaling.cpp', 'steps.cpp'),
  'cuda_peers': files('cuda_peers.cpp', 'cuda_steps.cpp'),
  'flags': ['-I' + root / 'samples'],
}
