benchmarks += {
  'name': 'conjugate_gradient_speed',
  'sources': files('solver.cpp'),
  'native_peers': files('openmp.cpp'),
  'flags': ['-I' + root / 'samples'],
  'dependencies': [dependency('openmp', required: false)],
}
