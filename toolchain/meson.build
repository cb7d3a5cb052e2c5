# Compilers, their flags, and the optional toolkits.

cpp = meson.get_compiler('cpp')
fs = import('fs')
root = meson.project_source_root()

warning_flags = ['-Wconversion', '-Wno-sign-conversion']
add_project_arguments(warning_flags, language: 'cpp')

# The flags that the promises need. CMakeLists.txt reads these four lists, so keep them literal.
marker_flags = ['-DTRINE_SAME_BITS_FLAGS']
float_flags = ['-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math']
device_flags = [
  '--extended-lambda',
  '--expt-relaxed-constexpr',
  '--fmad=false',
  '--Werror=cross-execution-space-call',
]
# On Windows, g++ keeps vectors in stack slots that it has not aligned (GCC bug 54412).
mingw_flags = ['-Wa,-muse-unaligned-vector-move']

# Every package exports these two.
is_mingw = host_machine.system() == 'windows' and cpp.get_id() == 'gcc'
host_flags = marker_flags + float_flags + (is_mingw ? mingw_flags : [])
nvcc_flags = marker_flags + device_flags + ['-Xcompiler=' + ','.join(float_flags)]

threads_dep = dependency('threads')
tbb_dep = dependency('tbb', include_type: 'system')
fmt_dep = dependency('fmt', include_type: 'system')

oldest = {'gcc': '12', 'clang': '14', 'oneTBB': '2021', 'fmt': '9'}
foreach name, found : {cpp.get_id(): cpp, 'oneTBB': tbb_dep, 'fmt': fmt_dep}
  if name in oldest and found.version().version_compare('<' + oldest[name])
    error('Trine needs @0@ @1@ or later, and this is @2@.'.format(name, oldest[name], found.version()))
  endif
endforeach

# The library needs only the toolkits' headers and libraries. These need their programs too.
builds_programs = not meson.is_subproject() and (
  get_option('tests') or get_option('samples') or get_option('benchmarks')
)

subdir('mpi')
subdir('cuda')

# What the tests and samples are compiled for. The samples always have their kernels.
test_kernels = have_cuda
target_flags = []
if get_option('runnable_tests_only')
  card_lister = find_program('nvidia-smi', required: false)
  test_kernels = have_cuda and card_lister.found() and run_command(card_lister, '-L', check: false).returncode() == 0
  if host_machine.cpu_family() == 'x86_64' and cpp.get_define('__AVX512F__', args: '-march=native') == ''
    target_flags = ['-DTRINE_CPU_TARGETS=up_to_avx2']
  endif
endif
