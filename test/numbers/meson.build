tests += [
  {'name': 'numbers_exact', 'sources': files('exact.cpp'), 'long': true},
  {'name': 'numbers_integer', 'sources': files('integer.cpp')},
  {'name': 'numbers_random', 'sources': files('random.cpp')},
  {'name': 'numbers_complex', 'sources': files('complex.cpp')},
  {'name': 'numbers_atomic', 'sources': files('atomic.cpp')},
]
