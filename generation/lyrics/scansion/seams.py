"""Keeps a target a whole word, and not the halves of its neighbours."""

from functools import lru_cache

from generation.language import get_language
from generation.language.mandarin import is_graded_word

_MANDARIN = get_language("zh")
_PLACES = "上下里"


@lru_cache(100_000)
def blurs_target(left: str, right: str, target: str) -> bool:
    """Whether the target is one of two neighbours, and a reader would cut them elsewhere."""
    if target not in (left, right):
        return False
    words = [choices[0].text for choices in _MANDARIN.read(left + right, [target])]
    if not _MANDARIN.spans(words, [target]):
        return True
    # A lone character can take half of a longer target: 再见面 is 再 and 见面. But 火车上 is still
    # 火车, though 车上 is a word.
    is_lone = len(right) == 1 and right not in _PLACES if left == target else len(left) == 1
    seam = left[-1] + right[0]
    return len(target) > 1 and is_lone and (seam[0] == seam[1] or is_graded_word(seam))
