"""The project's own tunes, word lists and singer styles."""

from pathlib import Path

ASSETS = Path(__file__).parent


def word_list(name: str) -> frozenset[str]:
    """The space-separated words of `words/NAME.txt`, less its comment lines."""
    lines = (ASSETS / "words" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
