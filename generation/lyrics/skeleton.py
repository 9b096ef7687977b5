"""Which of the teacher's words each line is written around."""

from collections.abc import Sequence

from generation.errors import WordsError
from generation.language.base import Language
from generation.music.tune import Phrase

_ROOM_FOR_A_SENTENCE = 3


def choose_keywords(
    targets: Sequence[str], phrases: Sequence[Phrase], language: Language
) -> list[str]:
    """Every target gets a line, in the teacher's order where it has room; spare lines repeat."""
    sizes = [len(phrase.slots) for phrase in phrases]
    lengths = {target: language.length(target) for target in targets}
    longest_first = sorted(targets, key=lambda target: -lengths[target])
    for target, size in zip(longest_first, sorted(sizes, reverse=True), strict=False):
        if lengths[target] > max(sizes):
            raise WordsError(
                f"“{target}” has {lengths[target]} syllables, and this tune's longest phrase has "
                f"room for {max(sizes)}: choose another tune, or if it is several words, put "
                "commas between them."
            )
        if lengths[target] > size:
            raise WordsError(
                f"This tune has too few phrases that are long enough for “{target}” and the other "
                "long words: choose another tune or fewer long words."
            )

    keywords: dict[int, str] = {}
    for target in longest_first:
        free = [i for i, size in enumerate(sizes) if i not in keywords and size >= lengths[target]]
        place = min(
            free,
            key=lambda i: (
                max(0, lengths[target] + _ROOM_FOR_A_SENTENCE - sizes[i]),
                abs(i - targets.index(target)),
            ),
        )
        keywords[place] = target
    for i, size in enumerate(sizes):
        if i not in keywords:
            used = list(keywords.values())
            keywords[i] = min(
                (target for target in targets if lengths[target] <= size),
                key=lambda t: (lengths[t] + 2 > size, used.count(t), keywords.get(i - 1) == t),
                default="",
            )
    return [keywords[i] for i in range(len(sizes))]
