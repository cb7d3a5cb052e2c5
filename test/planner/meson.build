tests += {
  'name': 'planner_calls',
  'sources': files('residency.cpp', 'concurrency.cpp', 'load.cpp'),
  'host_sources': files('faults.cpp', 'ordering.cpp', 'stack.cpp'),
  'cpu_targets': false,
  'long': true,
}
