"""The player, and what students have sung."""
