tests += [
  {
    'name': 'numbers_exact',
    'sources': files('exact.cpp'),
    'host_sources': files('software_fma.cpp'),
    'long': true,
  },
  {'name': 'numbers_integer', 'sources': files('integer.cpp')},
  {'name': 'numbers_random', 'sources': files('random.cpp')},
  {'name': 'numbers_complex', 'sources': files('complex.cpp')},
  {'name': 'numbers_atomic', 'sources': files('atomic.cpp')},
  {'name': 'numbers_types', 'sources': files('types.cpp')},
]
