tests += [
  {'name': 'scan_scans', 'sources': files('scans.cpp'), 'long': true},
]
