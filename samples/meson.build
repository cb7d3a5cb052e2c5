nowhere = host_machine.system() == 'windows' ? meson.current_build_dir() / 'test.ppm' : '/dev/null'

# One dictionary per sample, built from NAME.cpp as samples/NAME in the build folder:
#   name          also the source file's stem
#   args          what the tests add to `--mode MODE`, to keep the run short
#   self_check    false if the tests should not run it once in each mode, as it has a test of its own
#   dependencies  extra libraries
#   ranks         the number of MPI ranks that the tests start
samples = [
  {'name': 'conjugate_gradient', 'args': ['--size', '100']},
  {'name': 'demo', 'self_check': false},
  {'name': 'level', 'self_check': false},
  {'name': 'vector_add'},
  {'name': 'matrix_add'},
  {'name': 'hash_table', 'args': ['--keys', '100000']},
  {'name': 'option_price', 'args': ['--paths', '200000']},
  {'name': 'heat', 'args': ['--size', '64', '--steps', '50']},
  {
    'name': 'heat_mpi',
    'args': ['--size', '64', '--steps', '50'],
    'dependencies': [trine_mpi_dep],
    'ranks': 3,
  },
  {'name': 'hydro', 'args': ['--rows', '20', '--out', nowhere]},
  {'name': 'lattice_boltzmann', 'args': ['--size', '32', '--steps', '20']},
  {'name': 'many_threads', 'args': ['--size', '100000']},
  {'name': 'matrix_product', 'args': ['--size', '100']},
  {'name': 'molecules', 'args': ['--cells', '6', '--steps', '40']},
  {'name': 'nbody', 'args': ['--bodies', '300']},
  {'name': 'particles', 'args': ['--particles', '5001', '--steps', '200']},
  {'name': 'mandelbrot', 'args': ['--size', '201', '--limit', '300', '--out', nowhere]},
]

sample_programs = {}
foreach sample : samples
  if 'ranks' in sample and not have_mpi
    continue
  endif
  flags = target_flags + ('ranks' in sample ? mpi_flags : [])
  source = files(sample['name'] + '.cpp')
  sample_programs += {
    sample['name']: executable(
      sample['name'],
      have_cuda ? nvcc_compile.process(source, extra_args: nvcc_trine_flags + flags) : source,
      cpp_args: flags,
      dependencies: [trine_dep, threads_dep, cudart_dep, sample.get('dependencies', [])],
      link_language: 'cpp',
    ),
  }
endforeach
