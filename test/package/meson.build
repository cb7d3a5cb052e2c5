# Tests that use Trine as a user does: through its packages, other compilers and the command line.

python = find_program('python3')
outside_env = {
  'PYTHONDONTWRITEBYTECODE': '1',
  'OUTSIDE_SOURCE': root,
  'OUTSIDE_BUILD': meson.project_build_root(),
  'OUTSIDE_CXX': cpp.cmd_array()[-1],
  'OUTSIDE_NVCC': have_cuda ? nvcc.full_path() : '',
  'OUTSIDE_MPI_FLAGS': ' '.join(mpi_flags),
}

# Each script's further suites. `./dev toolchains` runs those in "compilers", "toolchain" and "mpi".
outside_tests = {
  'cmake': [],
  'compatibility': [],
  'install': [],
  'manual': [],
  'messages': [],
  'misuse': [],
  'mixed': [],
  'names': [],
  'portability': [],
  'python': [],
  'requirements': ['toolchain'],
  'subproject': [],
  'toolkit': ['toolchain', 'long'],
}
if get_option('samples')
  outside_tests += {'level': ['compilers']}
endif
libraries = [trine_library, trine_info]
if have_mpi
  outside_tests += {'mpi': ['mpi']}
  outside_env += {'OUTSIDE_MPIRUN': ' '.join([mpirun.full_path()] + mpirun_flags)}
  libraries += trine_mpi_library
endif

foreach name, suites : outside_tests
  test(
    name,
    python,
    args: files('test_' + name + '.py'),
    env: outside_env,
    depends: [libraries, name == 'level' ? sample_programs['level'] : []],
    suite: ['outside'] + suites,
    priority: 1,
    timeout: 900,
  )
endforeach

# These have slow cases, such as those that build the library again.
foreach name : ['cmake', 'install', 'messages', 'portability', 'python', 'subproject']
  test(
    f'@name@ long',
    python,
    args: files('test_' + name + '.py'),
    env: outside_env + {'OUTSIDE_LONG': '1'},
    depends: libraries,
    suite: ['outside', 'long'],
    timeout: 0,
  )
endforeach
