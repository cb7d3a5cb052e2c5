tests += [
  {'name': 'algorithm_loops', 'sources': files('loops.cpp'), 'long': true},
  {'name': 'algorithm_reductions', 'sources': files('reductions.cpp'), 'long': true},
  {'name': 'algorithm_groups', 'sources': files('groups.cpp')},
  {
    'name': 'algorithm_histogram',
    'sources': files('histogram.cpp'),
    'cpu_targets': false,
    'long': true,
  },
  {'name': 'algorithm_moves', 'sources': files('moves.cpp')},
  {'name': 'algorithm_rows', 'sources': files('rows.cpp'), 'flags': ['-DTRINE_CHECKED']},
  {
    'name': 'algorithm_sort',
    'sources': files('sort.cpp'),
    'host_sources': files('sort_on_host.cpp'),
    'cpu_targets': false,
    'long': true,
  },
  {
    'name': 'algorithm_order',
    'sources': files('order/rows.cpp', 'order/statistics.cpp'),
    'host_sources': files('order/bare_keys.cpp'),
  },
  {'name': 'algorithm_resize', 'sources': files('resize.cpp'), 'cpu_targets': false},
  {'name': 'algorithm_by_key', 'sources': files('scan/by_key.cpp'), 'long': true},
  {'name': 'algorithm_filters', 'sources': files('scan/filters.cpp')},
  {'name': 'algorithm_scans', 'sources': files('scan/scans.cpp'), 'long': true},
  {
    'name': 'algorithm_blocks',
    'sources': files('blocks/phases.cpp', 'blocks/kinds.cpp', 'blocks/collectives.cpp'),
  },
  {
    'name': 'algorithm_blocks_checked',
    'sources': files('blocks/checked.cpp'),
    'flags': ['-DTRINE_CHECKED'],
  },
]
