tests += {
  'name': 'mpi_ranks',
  'sources': files('verbs.cpp'),
  'host_sources': files('main.cpp', 'executor.cpp'),
  'dependencies': [trine_mpi_dep],
  'own_main': true,
  'ranks': [1, 2, 3, 5],
  'env': {'OMPI_MCA_btl': 'self,vader', 'OMPI_MCA_mpi_yield_when_idle': '1'},
  'long': true,
}

if have_mpi and get_option('samples')
  test(
    'heat_mpi writes one file on any number of ranks',
    find_program('same_file'),
    args: [sample_programs['heat'], sample_programs['heat_mpi'], mpirun.full_path(), mpirun_flags],
    suite: 'mpi',
    timeout: 120,
  )
endif
