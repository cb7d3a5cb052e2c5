# The native peers need -fno-math-errno, which Trine's flags have, or their sqrt stays scalar.
benchmarks += [
  {
    'name': 'blocks_speed',
    'sources': files('blocks.cpp'),
    'host_sources': files('native.cpp'),
    'host_flags': ['-O3', '-march=native'],
    'cuda_peers': files('cuda.cpp'),
    'flags': ['-I' + root / 'samples'],
  },
]
