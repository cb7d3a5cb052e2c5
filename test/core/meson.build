tests += [
  {'name': 'core_loops', 'sources': files('loops.cpp'), 'long': true},
  {'name': 'core_reductions', 'sources': files('reductions.cpp'), 'long': true},
]
