"""Hands the teacher's words to the skeleton expander, with what each line can hold."""

from collections.abc import Sequence

from generation.brief import Brief
from generation.lyrics.keyric.skeleton.expander import expand
from generation.lyrics.placing import CROWDED, misfit, targets_to_place
from generation.music.tune import Phrase


def outline(
    brief: Brief, phrases: Sequence[Phrase], keywords: Sequence[str], echoes: Sequence[int]
) -> list[str]:
    words, misfits = targets_to_place(brief, phrases, keywords, echoes)
    # Glosses keep the storyline of a flying bat away from cricket.
    theme = " ".join([brief.title, *(sense.gloss for sense in brief.senses)]).strip()
    told = expand(theme, words, phrases, misfits, brief.vocabulary, brief.seed)
    for line, phrase in enumerate(phrases):
        if not told[line]:
            roomy = (word for word in brief.targets if misfit(word, phrase, brief) < CROWDED)
            told[line] = min(roomy, key=told.count, default="")
    return told
