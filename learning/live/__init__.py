"""Numbered events, and the sockets that carry them to open pages."""
