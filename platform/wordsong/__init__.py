"""The Django project: settings, addresses and the commands that run the server."""
