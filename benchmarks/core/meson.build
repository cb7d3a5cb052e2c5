benchmarks += []
