benchmarks += {
  'name': 'compilers_speed',
  'host_sources': files('same_bits.cpp', 'different_bits.cpp'),
  'flags': ['-I' + root / 'samples'],
}
benchmarks += {'name': 'debug_build_speed', 'host_sources': files('debug_build.cpp'), 'host_flags': ['-O0']}
