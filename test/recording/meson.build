tests += {
  'name': 'recordings',
  'sources': files('replays.cpp'),
  'host_sources': files('refusals.cpp', 'graphs.cpp'),
  'cpu_targets': false,
}
