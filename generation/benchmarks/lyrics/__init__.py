"""What the benchmarks of the two writers share."""
