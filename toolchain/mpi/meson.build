# Open MPI or MPICH, through pkg-config.

# mpi-c is Debian's name for whichever is the default. One that the user has put on
# PKG_CONFIG_PATH, as a cluster's modules do, comes before the distribution's.
have_mpi = false
mpi_is_users = false
foreach name : get_option('mpi').disabled() ? [] : ['mpi-c', 'ompi-c', 'mpich']
  candidate = dependency(name, method: 'pkg-config', required: false)
  if candidate.found() and not mpi_is_users
    mpi_is_users = not candidate.get_variable('pcfiledir').startswith('/usr/lib')
    if mpi_is_users or not have_mpi
      have_mpi = true
      mpi_package = candidate
    endif
  endif
endforeach
if get_option('mpi').enabled() and not have_mpi
  error('pkg-config finds no MPI: none of mpi-c, ompi-c and mpich. See PKG_CONFIG_PATH.')
endif

# Only folders and libraries are taken from MPI's package. nvcc rejects its -pthread and -Wl, and
# MPICH's also names what MPICH itself uses, which need not be there to link against.
mpi_flags = []
mpi_includes = []
mpi_link_flags = []
mpi_defines = ['-DOMPI_SKIP_MPICXX', '-DMPICH_SKIP_MPICXX']  # Trine uses the C interface
if have_mpi
  query = [find_program('pkg-config'), mpi_package.name()]
  mpi_includes = run_command(query, '--cflags-only-I', check: true).stdout().split()
  mpi_flags += mpi_defines
  foreach flag : mpi_includes
    mpi_flags += ['-isystem', flag.substring(2)]
  endforeach

  mpi_libdir = mpi_package.get_variable('libdir')
  mpi_libraries = []
  mpi_link_flags = ['-L' + mpi_libdir]
  foreach flag : run_command(query, '--libs-only-l', check: true).stdout().split()
    found = cpp.find_library(flag.substring(2), dirs: mpi_libdir, required: flag.startswith('-lmpi'))
    mpi_libraries += found
    mpi_link_flags += found.found() ? flag : []
  endforeach
  mpi_dep = declare_dependency(compile_args: mpi_flags, dependencies: mpi_libraries)
endif

if have_mpi and builds_programs
  # Another MPI's launcher would start each rank as a world of its own.
  is_open_mpi = cpp.get_define('OPEN_MPI', prefix: '#include <mpi.h>', args: mpi_flags) != ''
  mpirun = find_program(
    mpi_package.get_variable('prefix') / 'bin/mpirun',
    is_open_mpi ? 'mpirun.openmpi' : 'mpirun.mpich',
    'mpirun',
  )
  mpirun_flags = is_open_mpi ? ['--allow-run-as-root', '--oversubscribe', '--bind-to', 'none'] : []
endif
