# Open MPI or MPICH, through pkg-config.

# mpi-c is Debian's name for whichever is the default. One that the user has put on
# PKG_CONFIG_PATH, as a cluster's modules do, comes before the distribution's.
mpi_dep = dependency('', required: false)
mpi_is_users = false
foreach name : get_option('mpi').disabled() ? [] : ['mpi-c', 'ompi-c', 'mpich']
  candidate = dependency(name, method: 'pkg-config', required: false, include_type: 'system')
  if candidate.found() and not mpi_is_users
    mpi_is_users = not candidate.get_variable('pcfiledir').startswith('/usr/lib')
    if mpi_is_users or not mpi_dep.found()
      mpi_dep = candidate
      mpi_package = name
    endif
  endif
endforeach
have_mpi = mpi_dep.found()
if get_option('mpi').enabled() and not have_mpi
  error('pkg-config finds no MPI: none of mpi-c, ompi-c and mpich. See PKG_CONFIG_PATH.')
endif

# Trine uses the C interface, and so links no library of C++ bindings.
mpi_defines = ['-DOMPI_SKIP_MPICXX', '-DMPICH_SKIP_MPICXX']
mpi_flags = []
if have_mpi
  pkg_config = find_program('pkg-config')
  mpi_includes = run_command(pkg_config, '--cflags-only-I', mpi_package, check: true).stdout().split()
  mpi_flags += mpi_defines
  foreach flag : mpi_includes
    mpi_flags += ['-isystem', flag.substring(2)]
  endforeach

  # nvcc rejects -pthread and -Wl, so its package cannot simply require MPI's.
  mpi_nvcc_libraries = []
  foreach flag : run_command(pkg_config, '--libs', mpi_package, check: true).stdout().split()
    if flag.startswith('-Wl,')
      mpi_nvcc_libraries += '-Xlinker=' + flag.substring(4)
    else
      mpi_nvcc_libraries += flag.substring(0, 2) in ['-L', '-l'] ? flag : '-Xcompiler=' + flag
    endif
  endforeach
endif

if have_mpi and builds_programs
  # Another MPI's launcher would start each rank as a world of its own.
  is_open_mpi = cpp.get_define('OPEN_MPI', prefix: '#include <mpi.h>', args: mpi_flags) != ''
  mpirun = find_program(
    mpi_dep.get_variable('prefix') / 'bin/mpirun',
    is_open_mpi ? 'mpirun.openmpi' : 'mpirun.mpich',
    'mpirun',
  )
  mpirun_flags = is_open_mpi ? ['--allow-run-as-root', '--oversubscribe', '--bind-to', 'none'] : []
endif
