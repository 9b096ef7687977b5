"""Ordering a song, making it in the background, and reviewing it."""
