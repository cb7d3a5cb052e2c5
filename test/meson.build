# Each area adds dictionaries to `tests`, one per executable, with these keys:
#   name          the executable is test/NAME in the build folder, so not the name of an area
#   sources       compiled by nvcc when CUDA is on, and by the host compiler otherwise
#   host_sources  always compiled by the host compiler
#   cuda_sources  compiled by nvcc, and left out without CUDA
#   flags         extra -D and -I options for all of them
#   nvcc_flags    extra options for nvcc alone
#   dependencies  extra libraries; the test is skipped if one was not found
#   args, env     of the run; env is a dictionary
#   cpu_targets   false for one run in place of one per vector target
#   long          true if it has cases in the test suite "long"
#   linux         true if it needs Linux; it is skipped elsewhere
#   suite         a test suite that its runs belong to
#   own_main      true if it defines main
#   ranks         a list of MPI rank counts, with one run under mpirun for each
tests = []
subdir('algorithm')
subdir('argument')
subdir('checks')
subdir('compilers')
subdir('cpu')
subdir('data')
subdir('device')
subdir('lanes')
subdir('launch')
subdir('math')
subdir('mpi')
subdir('planner')
subdir('recording')
subdir('runtime')

cpp.has_header('doctest/doctest.h', required: true)
test_flags = ['-I' + root / 'test', '-I' + root / 'src', '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS']
test_runner = static_library(
  'runner',
  'support/runner.cpp',
  'support/stand_in.cpp',
  cpp_args: test_flags,
  dependencies: [trine_dep, fmt_dep],
  override_options: ['unity=off'],
)
test_main = static_library('main', 'support/main.cpp', cpp_args: test_flags)
skip = find_program('support/skip')

add_test_setup('quick', exclude_suites: ['long'], is_default: true)

foreach entry : tests
  name = entry['name']
  dependencies = entry.get('dependencies', [])
  complete = true
  foreach needed : dependencies
    complete = complete and needed.found()
  endforeach
  if not complete
    test(name, skip, args: 'a library that this test needs is not installed')
    continue
  elif not (have_cuda or 'sources' in entry or 'host_sources' in entry)
    test(name, skip, args: 'this build has no CUDA')
    continue
  elif entry.get('linux', false) and host_machine.system() != 'linux'
    test(name, skip, args: 'this test needs Linux')
    continue
  endif

  flags = test_flags + target_flags + entry.get('flags', []) + ('ranks' in entry ? mpi_flags : [])
  sources = entry.get('sources', [])
  if test_kernels or (have_cuda and 'cuda_sources' in entry)
    sources += entry.get('cuda_sources', [])
    if sources.length() > 0
      extra = nvcc_trine_flags + flags + entry.get('nvcc_flags', [])
      sources = nvcc_compile.process(sources, extra_args: extra)
    endif
  endif
  program = executable(
    name,
    sources,
    entry.get('host_sources', []),
    cpp_args: flags,
    dependencies: [trine_dep, threads_dep, cudart_dep, dependencies],
    link_with: entry.get('own_main', false) ? test_runner : [test_main, test_runner],
    link_language: 'cpp',
    override_options: ['unity=off'],
  )

  args = entry.get('args', [])
  env = entry.get('env', {})
  suite = entry.get('suite', [])
  if 'ranks' in entry
    foreach count : entry['ranks']
      launch = [mpirun_flags, '-n', count.to_string(), program, args]
      test(f'@name@ on @count@ ranks', mpirun, args: launch, env: env, suite: 'mpi', timeout: 300)
    endforeach
  elif entry.get('cpu_targets', true)
    foreach target : ['baseline', 'avx2', 'avx512']
      forced = env + {'TRINE_CPU_TARGET': target}
      test(f'@name@ @target@', program, args: args, env: forced, suite: suite, timeout: 300)
    endforeach
  else
    test(name, program, args: args, env: env, suite: suite, timeout: 300)
  endif
  if entry.get('long', false)
    test(f'@name@ long', program, args: args + '--long', env: env, suite: 'long', timeout: 0)
  endif
endforeach

test('layers', find_program('python3'), args: files('test_layers.py'))

# These build programs of their own, and run them directly.
if not meson.is_cross_build()
  subdir('package')
endif
if get_option('samples')
  subdir('samples')
endif
