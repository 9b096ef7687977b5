"""Writing lines that fit a tune."""
