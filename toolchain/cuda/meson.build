# The CUDA toolkit: its runtime for the library, and nvcc for the project's own programs.

nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
have_cuda = nvcc.found()
cudart_dep = dependency('', required: false)
cuda_root = '/usr/local/cuda'

# One front-end pass, for the lowest architecture. Newer cards compile its PTX when they load it.
architectures = get_option('gpu_architectures')
if architectures == ['native']
  architecture_flags = ['-arch=native']
else
  ptx = 'compute_' + architectures[0]
  architecture_flags = ['-arch=' + ptx, '-code=' + ptx + ',sm_' + ',sm_'.join(architectures)]
endif
nvcc_language = ['-x', 'cu', '-std=c++20', '-ccbin', cpp.cmd_array()[-1], architecture_flags]

if have_cuda
  release = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split(',')[0]
  obstacle = ''
  if release.version_compare('<12.6')
    obstacle = 'Trine needs CUDA 12.6 or later, and @0@ is @1@.'.format(nvcc.full_path(), release)
  elif builds_programs
    # Each nvcc takes only some host compilers and architectures.
    probe = [root / 'include/trine/core/requirements.hpp', '-o', meson.current_build_dir() / 'probe.o']
    trial = run_command(nvcc, nvcc_language, '-w', '-c', probe, check: false)
    if trial.returncode() != 0
      obstacle = f'nvcc @release@ fails with this host compiler or these gpu_architectures:\n'
      obstacle += trial.stderr().strip().substring(0, 1000)
    endif
  endif
  if obstacle != '' and get_option('cuda').enabled()
    error(obstacle)
  elif obstacle != ''
    warning('CUDA is turned off.', obstacle)
    have_cuda = false
  endif
endif

if have_cuda
  # nvcc may be a link or a wrapper, so it is asked where its toolkit lies. conda's has the headers
  # and libraries under the target's folder alone.
  settings = run_command(nvcc, '--dryrun', '-E', 'none.cu', check: true).stderr()
  cuda_root = fs.parent(settings.split('_HERE_=')[1].split('\n')[0])
  target_root = cuda_root / settings.split('_TARGET_DIR_=')[-1].split('\n')[0]
  cuda_root = fs.is_dir(target_root / 'include') ? target_root : cuda_root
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

  # Meson's own CUDA language takes .cu files only, and in 1.0 it misses changes to headers.
  nvcc_command = [
    nvcc_language,
    ['-Xcompiler=-fPIE,-Wall,-Wextra,' + ','.join(warning_flags)],
    get_option('debug') ? ['-g', '-lineinfo'] : [],
    get_option('werror') ? ['--Werror=all-warnings'] : [],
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
