# Routines that a compiler may change or leave scalar. `./dev toolchains` runs this suite under each
# compiler. They are built at -O2, whatever the library's level.
compilers_include = '-I' + root / 'test'
python = find_program('python3')

routine_count = get_option('generated_routines')
routine_files = []
foreach i : range((routine_count + 71) / 72)
  routine_files += f'routines_@i@.cpp'
endforeach
routine_sources = custom_target(
  output: routine_files,
  input: 'routines.py',
  command: [python, '@INPUT@', routine_count.to_string(), '@OUTPUT@'],
)

# A generated routine may ignore a parameter or divide by zero, so it is built without warnings.
generated_flags = [compilers_include, '-w']
optimised_routines = static_library(
  'optimised_routines',
  test_kernels ? nvcc_compile.process(routine_sources, extra_args: nvcc_trine_flags + generated_flags) : routine_sources,
  cpp_args: generated_flags,
  dependencies: trine_dep,
  link_language: 'cpp',
  override_options: ['optimization=2', 'unity=off'],
)
reference_routines = static_library(
  'reference_routines',
  routine_sources,
  cpp_args: generated_flags,
  dependencies: trine_dep,
  override_options: ['optimization=0', 'unity=off'],
)
reference = executable(
  'reference',
  'harness.cpp',
  'reference.cpp',
  cpp_args: compilers_include,
  dependencies: trine_dep,
  link_whole: reference_routines,
  override_options: ['optimization=0', 'unity=off'],
)
digests = custom_target(output: 'digests.txt', command: reference, capture: true)

tests += {
  'name': 'compilers_bits',
  'sources': files('faults.cpp', 'same_bits.cpp'),
  'host_sources': files('harness.cpp'),
  'flags': test_kernels ? [] : ['-O2'],
  'dependencies': [declare_dependency(link_whole: optimised_routines, sources: digests)],
  'env': {'REFERENCE_DIGESTS': digests.full_path()},
  'suite': 'compilers',
}

foreach target : ['avx2', 'avx512']
  test(
    f'vectorised @target@',
    python,
    args: [files('test_vectorised.py'), target, cpp.get_id(), cpp.version(), cpp.cmd_array(), host_flags],
    suite: ['compilers', 'outside'] + (target == 'avx2' ? [] : ['long']),
    priority: 1,
    timeout: 900,
  )
endforeach
