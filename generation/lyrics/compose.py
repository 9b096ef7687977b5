"""Writes a song's lines one after another, choosing among a writer's proposals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from generation.brief import Brief
from generation.errors import WordsError
from generation.lyrics.check import LineCheck, check_line, set_to_notes
from generation.lyrics.placing import CROWDED, misfit
from generation.lyrics.rhymes import Rhymes
from generation.lyrics.writer import MOST_EFFORT, LineRequest, Writer
from generation.music.tune import Phrase
from generation.song import Line

# In nats.
_CLASH = 0.8
_ABOVE_LEVEL = 2.5
_LINE_AGAIN = 20.0
# The chance of being sound that ends the search at once, and the one that is needed in the end.
_SURELY_SOUND, _SOUND = 0.75, 0.5


@dataclass(frozen=True)
class Candidate:
    check: LineCheck
    soundness: float
    score: float

    @property
    def is_sound(self) -> bool:
        return self.soundness >= _SOUND


def compose(
    brief: Brief,
    phrases: Sequence[Phrase],
    keywords: Sequence[str],
    echoes: Sequence[int],
    writer: Writer,
) -> Iterator[Line]:
    """`echoes` names, for each line, the first line that has its words."""
    new = sorted(set(echoes))
    outline = writer.outline(brief, [phrases[i] for i in new], [keywords[i] for i in new], echoes)
    keyword_of = dict(zip(new, outline, strict=True))
    lines: dict[int, Line] = {}
    for index, phrase in enumerate(phrases):
        if index not in lines:
            request = LineRequest(brief, phrase, keyword_of[index], index, dict(lines))
            best = candidates(request, writer)[0]
            # A target with no sound line here gets another chance, where a line is still free.
            spares = (
                at
                for at in new
                if at > index
                and not keyword_of[at]
                and echoes.count(at) >= echoes.count(index)
                and misfit(request.target, phrases[at], brief) < CROWDED
            )
            if request.target and not best.is_sound and (spare := next(spares, None)):
                keyword_of[spare], request = request.target, replace(request, keyword="")
                best = candidates(request, writer)[0]
            for at in (at for at, echo in enumerate(echoes) if echo == index):
                lines[at] = set_to_notes(best.check.text, phrases[at], brief, request.keyword)
        yield lines[index]


def candidates(request: LineRequest, writer: Writer, wanted: int = 1) -> list[Candidate]:
    """Best first, searching harder until enough are sound. A sound line outranks all else."""
    rhymes = Rhymes(request)
    others = {line.words for line in request.locked.values()}
    found: dict[tuple[str, ...], Candidate] = {}
    for effort in range(request.effort, MOST_EFFORT + 1):
        must_rhyme = rhymes.is_last_chance and effort == request.effort + 1 < MOST_EFFORT
        for proposal in writer.propose(replace(request, effort=effort, must_rhyme=must_rhyme)):
            check = check_line(proposal.text, request.phrase, request.brief)
            words = tuple(word.text for word in check.words)
            if check.fits and not check.unsuitable and request.target in ("", *check.targets_sung):
                merit = (
                    writer.rhyme_nats * rhymes.worth(check.words[-1])
                    - _CLASH * check.clashes
                    - _ABOVE_LEVEL * len(check.above_level)
                    - _LINE_AGAIN * (words in others)
                )
                soundness = proposal.soundness * (words not in others)
                found.setdefault(words, Candidate(check, soundness, proposal.score + merit))
        ranked = sorted(found.values(), key=lambda one: (not one.is_sound, -one.score))
        # Where a writer offers rhymes at all, a verse's last chance is worth a second search.
        rhyming = [bool(rhymes.completes(one.check.words[-1])) for one in ranked]
        if effort == 1 and rhymes.is_last_chance and any(rhyming) and not rhyming[0]:
            continue
        enough = _SURELY_SOUND if effort == 1 else _SOUND
        if sum(one.soundness >= enough for one in ranked[:wanted]) == wanted:
            break
    if not found:
        around = f" around “{request.target}”" if request.target else ""
        raise WordsError(
            f"No line of {len(request.phrase.slots)} syllables could be written{around}: "
            "try another tune or a higher level."
        )
    return ranked
