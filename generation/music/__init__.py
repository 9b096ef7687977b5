"""Reading tunes, shaping them for a song, and playing their backing."""
