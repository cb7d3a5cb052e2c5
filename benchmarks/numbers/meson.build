benchmarks += [{'name': 'divisor', 'sources': files('divisor.cpp')}]
