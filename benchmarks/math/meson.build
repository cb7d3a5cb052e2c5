if host_machine.cpu_family() == 'x86_64'
  benchmarks += [
    {
      'name': 'math_functions',
      'sources': files('math.cpp'),
      'peers': files('glibc.cpp'),
      'native_peers': files('sleef.cpp'),
      'fast_peers': files('glibc_vector.cpp'),
      'cuda_peers': files('thrust_cuda.cpp'),
      'host_sources': files('trine_scalar.cpp'),
      'host_flags': ['-mfma'],
      'dependencies': [dependency('sleef', required: false)],
    },
  ]
endif

benchmarks += {'name': 'divisor', 'sources': files('divisor.cpp')}
