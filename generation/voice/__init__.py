"""Singing a song with Kokoro."""
