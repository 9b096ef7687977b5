"""Builds what ships in `assets/`. Nothing at run time imports it."""
