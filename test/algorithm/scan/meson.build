tests += [
  {'name': 'scan_by_key', 'sources': files('by_key.cpp'), 'long': true},
  {'name': 'scan_filters', 'sources': files('filters.cpp')},
  {'name': 'scan_scans', 'sources': files('scans.cpp'), 'long': true},
]
