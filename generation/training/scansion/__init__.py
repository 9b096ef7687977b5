"""Builds the weights of the Mandarin writer."""
