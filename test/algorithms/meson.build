tests += [
  {'name': 'algorithms_moves', 'sources': files('moves.cpp')},
]
