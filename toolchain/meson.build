# Compilers, their flags, and the optional toolkits.

cpp = meson.get_compiler('cpp')
fs = import('fs')
root = meson.project_source_root()

oldest_compilers = {'gcc': '12', 'clang': '14'}
oldest = oldest_compilers.get(cpp.get_id(), '0')
if cpp.version().version_compare('<' + oldest)
  error('Trine needs @0@ @1@ or later, and this is @2@.'.format(cpp.get_id(), oldest, cpp.version()))
endif

warning_flags = ['-Wconversion', '-Wno-sign-conversion']
add_project_arguments(warning_flags, language: 'cpp')

# The flags that the promises need. Every package exports these two lists.
float_flags = ['-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math']
host_flags = ['-DTRINE_SAME_BITS_FLAGS'] + float_flags
nvcc_flags = [
  '-DTRINE_SAME_BITS_FLAGS',
  '--extended-lambda',
  '--expt-relaxed-constexpr',
  '--fmad=false',
  '--Werror=cross-execution-space-call',
  '-Xcompiler=' + ','.join(float_flags),
]

threads_dep = dependency('threads')
tbb_dep = dependency('tbb', version: '>=2021', include_type: 'system')
fmt_dep = dependency('fmt', version: '>=9', include_type: 'system')

# The library needs only the toolkits' headers and libraries. These need their programs too.
builds_programs = not meson.is_subproject() and (
  get_option('tests') or get_option('samples') or get_option('benchmarks')
)

subdir('mpi')
subdir('cuda')
