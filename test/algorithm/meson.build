tests += [
  {'name': 'algorithms_groups', 'sources': files('groups.cpp')},
  {
    'name': 'algorithms_histogram',
    'sources': files('histogram.cpp'),
    'cpu_targets': false,
    'long': true,
  },
  {'name': 'algorithms_moves', 'sources': files('moves.cpp')},
  {'name': 'algorithms_rows', 'sources': files('rows.cpp'), 'flags': ['-DTRINE_CHECKED']},
  {
    'name': 'algorithms_sort',
    'sources': files('sort.cpp'),
    'host_sources': files('sort_on_host.cpp'),
    'cpu_targets': false,
    'long': true,
  },
]
