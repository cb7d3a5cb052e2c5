benchmarks += {
  'name': 'mpi_speed',
  'sources': files('ranks.cpp'),
  'native_peers': files('native_peers.cpp'),
  'flags': ['-I' + root / 'samples'],
  'dependencies': [trine_mpi_dep],
  'ranks': 8,
}
