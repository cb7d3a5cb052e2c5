thrust_flags = ['-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB']
foreach folder : ['include/cccl', 'include']
  if fs.is_dir(cuda_root / folder)
    thrust_flags += '-isystem' + cuda_root / folder
  endif
endforeach
cpp.has_header('thrust/version.h', args: thrust_flags, required: true)

# Each area adds dictionaries to `benchmarks`, one per executable, with these keys:
#   name          the executable is benchmarks/NAME in the build folder, so not the name of an area
#   sources       Trine's side, built as a user would: by nvcc when CUDA is on, at the project's -O2
#   peers         host compiler at -O3, with Thrust and TBB, without Trine's flags
#   native_peers  the same, with -march=native
#   fast_peers    the same, at -Ofast
#   cuda_peers    nvcc at -O3 without Trine's flags; left out without CUDA
#   fast_cuda_peers  the same, with --use_fast_math
#   host_sources  host compiler with Trine's flags and `host_flags`, such as -mfma
#   flags         extra -D and -I options for all of them
#   dependencies  extra libraries; the benchmark is left out if one was not found
#   ranks         the number of MPI ranks to start
benchmarks = []
subdir('algorithm/blocks')
subdir('algorithm/data')
subdir('algorithm/loops')
subdir('algorithm/scan')
subdir('argument')
subdir('compilers')
subdir('data')
subdir('lanes')
subdir('math')
subdir('mpi')
subdir('package')
subdir('planner')
subdir('samples/conjugate_gradient')
subdir('samples/hydro')
subdir('samples/lattice')
subdir('samples/particles')

benchmark_dep = dependency('benchmark', include_type: 'system')
bench_flags = ['-I' + root / 'benchmarks', '-I' + root / 'test']
bench_harness = static_library(
  'harness',
  'support/harness.cpp',
  'support/main.cpp',
  cpp_args: bench_flags,
  dependencies: [benchmark_dep, fmt_dep],
)

# With errno, or with traps, a hand-written loop that has a square root or a selection stays scalar.
native = ['-march=native', '-fno-math-errno', '-fno-trapping-math']
# Vector math gains from the widest vectors, which g++ otherwise avoids.
fast = native + ['-Ofast'] + cpp.get_supported_arguments('-mprefer-vector-width=512')

foreach entry : benchmarks
  name = entry['name']
  dependencies = entry.get('dependencies', [])
  complete = true
  foreach needed : dependencies
    complete = complete and needed.found()
  endforeach
  if not complete
    warning(f'The benchmark @name@ is skipped: a library that it needs is not installed.')
    continue
  endif
  flags = bench_flags + entry.get('flags', []) + ('ranks' in entry ? mpi_flags : [])

  parts = []
  foreach key, tuning : {'peers': [], 'native_peers': native, 'fast_peers': fast}
    if key in entry
      parts += static_library(
        f'@name@_@key@',
        entry[key],
        cpp_args: flags + thrust_flags + tuning,
        dependencies: [tbb_dep, dependencies],
        override_options: ['optimization=3'],
      )
    endif
  endforeach

  sources = entry.get('sources', [])
  if have_cuda and 'sources' in entry
    sources = [nvcc_compile.process(sources, extra_args: nvcc_trine_flags + flags)]
    foreach key, tuning : {'cuda_peers': [], 'fast_cuda_peers': ['--use_fast_math']}
      if key in entry
        peer_flags = ['-O3', '--extended-lambda', '--expt-relaxed-constexpr'] + flags + tuning
        sources += nvcc_compile.process(entry[key], extra_args: peer_flags)
      endif
    endforeach
  endif
  if 'host_sources' in entry
    parts += static_library(
      f'@name@_host',
      entry['host_sources'],
      cpp_args: flags + entry.get('host_flags', []),
      dependencies: [trine_dep, dependencies],
    )
  endif

  program = executable(
    name,
    sources,
    cpp_args: flags,
    dependencies: [trine_dep, threads_dep, cudart_dep, benchmark_dep, dependencies],
    link_with: bench_harness,
    link_whole: parts,
    link_language: 'cpp',
  )
  if 'ranks' in entry
    benchmark(name, mpirun, args: [mpirun_flags, '-n', entry['ranks'].to_string(), program])
  else
    benchmark(name, program)
  endif
endforeach
