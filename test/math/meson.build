# The routines take long to compile, so the two executables share them.
math_flags = ['-I' + root / 'test']
math_routines = files('functions.cpp')
if test_kernels
  math_routines = nvcc_compile.process(math_routines, extra_args: nvcc_trine_flags + math_flags)
endif
math_routines_dep = declare_dependency(
  link_with: static_library(
    'routines',
    math_routines,
    cpp_args: math_flags,
    dependencies: trine_dep,
    link_language: 'cpp',
  ),
)

tests += [
  {
    'name': 'math_bits',
    'sources': files('checksum.cpp', 'exact_results.cpp'),
    'dependencies': [math_routines_dep],
    'long': true,
  },
  {
    'name': 'math_accuracy',
    'host_sources': files('accuracy.cpp', 'oracle.cpp'),
    'dependencies': [math_routines_dep, dependency('mpfr', required: false)],
    'cpu_targets': false,
    'long': true,
  },
  {
    'name': 'math_exact',
    'sources': files('exact.cpp'),
    'host_sources': files('software_fma.cpp'),
    'long': true,
  },
  {'name': 'math_integer', 'sources': files('integer.cpp')},
  {
    'name': 'math_random',
    'sources': files('random.cpp', 'distributions.cpp'),
    'nvcc_flags': ['--diag-suppress=20208'],  # the host's oracles use long double
  },
  {'name': 'math_complex', 'sources': files('complex.cpp')},
  {'name': 'math_atomic', 'sources': files('atomic.cpp')},
  {'name': 'math_types', 'sources': files('types.cpp')},
]
