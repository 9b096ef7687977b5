"""The figures in docs/benchmarks.md, one module for each kind."""
