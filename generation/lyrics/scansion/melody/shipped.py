"""Where the trained methods keep their weights."""

from generation.assets import ASSETS

SHIPPED = ASSETS / "m-scansion"
