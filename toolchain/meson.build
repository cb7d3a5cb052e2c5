# Compilers, their flags, and the optional toolkits.

cpp = meson.get_compiler('cpp')
fs = import('fs')
root = meson.project_source_root()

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
tbb_dep = dependency('tbb', include_type: 'system')
fmt_dep = dependency('fmt', include_type: 'system')

mpi_dep = dependency('mpi-c', required: get_option('mpi'), include_type: 'system')
have_mpi = mpi_dep.found()
mpi_flags = []
if have_mpi
  mpirun = find_program('mpirun')
  mpirun_flags = ['--allow-run-as-root', '--oversubscribe', '--bind-to', 'none']
  mpi_flags = ['-DOMPI_SKIP_MPICXX', '-isystem', mpi_dep.get_variable('includedir')]
endif

nvcc = find_program('nvcc', dirs: '/usr/local/cuda/bin', required: get_option('cuda'))
have_cuda = nvcc.found()
cudart_dep = dependency('', required: false)
cuda_root = '/usr/local/cuda'
if have_cuda
  # nvcc may be a link or a wrapper, so it is asked where its toolkit lies.
  settings = run_command(nvcc, '--dryrun', '-E', 'none.cu', check: true).stderr()
  cuda_root = fs.parent(settings.split('_HERE_=')[1].split('\n')[0])
  cuda_include = fs.is_dir(cuda_root / 'include') ? ['-isystem', cuda_root / 'include'] : []

  # The static runtime opens the driver at its first call, so programs start without one.
  cuda_libdirs = [cuda_root / 'lib64', cuda_root / 'lib']
  cudart_dep = declare_dependency(
    compile_args: cuda_include,
    dependencies: [
      cpp.find_library('cudart_static', dirs: cuda_libdirs),
      cpp.find_library('dl'),
      cpp.find_library('rt'),
      threads_dep,
    ],
  )

  # One front-end pass, for the lowest architecture. Newer cards compile its PTX when they load it.
  architectures = get_option('gpu_architectures')
  if architectures == ['native']
    architecture_flags = ['-arch=native']
  else
    ptx = 'compute_' + architectures[0]
    architecture_flags = ['-arch=' + ptx, '-code=' + ptx + ',sm_' + ',sm_'.join(architectures)]
  endif

  # Meson's own CUDA language takes .cu files only, and in 1.0 it misses changes to headers.
  nvcc_command = [
    ['-x', 'cu', '-std=c++20', '-ccbin', cpp.cmd_array()[-1]],
    ['-Xcompiler=-fPIE,-Wall,-Wextra,' + ','.join(warning_flags)],
    get_option('debug') ? ['-g', '-lineinfo'] : [],
    get_option('werror') ? ['--Werror=all-warnings'] : [],
    architecture_flags,
    cuda_include,
    ['@EXTRA_ARGS@', '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'],
  ]
  nvcc_compile = generator(
    nvcc,
    arguments: nvcc_command,
    output: '@PLAINNAME@.o',
    depfile: '@PLAINNAME@.d',
  )

  # What nvcc_compile needs for a file that uses Trine.
  level = get_option('optimization')
  nvcc_trine_flags = nvcc_flags + [
    '-I' + root / 'include',
    level in ['1', '2', '3'] ? '-O' + level : '-O0',
  ]
endif
