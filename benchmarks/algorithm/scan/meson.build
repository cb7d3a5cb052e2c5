benchmarks += [
  {
    'name': 'scan_speed',
    'sources': files('scan.cpp'),
    'peers': files('thrust.cpp'),
    'cuda_peers': files('cub.cpp'),
  },
]
