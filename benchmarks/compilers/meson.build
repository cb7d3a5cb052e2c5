benchmarks += {
  'name': 'compilers_speed',
  'host_sources': files('same_bits.cpp', 'different_bits.cpp'),
  'flags': ['-I' + root / 'samples'],
}
