"""Tunes, lyrics and singing as a plain library: values in, values out."""
