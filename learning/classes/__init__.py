"""People, classes, joining and assignments."""
