"""The site: one Django app for each subject."""
