"""The figures that need no labels and hold for any language. Each is a part and a whole."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence

from generation.brief import Brief
from generation.errors import WordsError
from generation.language import get_language
from generation.lyrics.check import LineCheck, check_line
from generation.lyrics.rhymes import VERSE_LINES, ending_of, is_rhymed
from generation.pipeline import Plan

Share = tuple[str, float, float]


def checks_of(lines: Sequence[str], plan: Plan) -> dict[int, LineCheck]:
    """Of the lines that can be read, by their places."""
    checks = {}
    for index, (text, phrase) in enumerate(zip(lines, plan.arrangement.phrases, strict=False)):
        try:
            checks[index] = check_line(text, phrase, plan.brief)
        except WordsError:
            continue
    return checks


def against_the_plan(lines: Sequence[str], plan: Plan) -> Iterator[Share]:
    """A missing or unreadable line does not fit."""
    brief, count, checks = plan.brief, len(plan.arrangement.phrases), checks_of(lines, plan)
    yield "fit", sum(check.fits for check in checks.values()), count
    sung = {target for line in lines for target in targets_in(line, brief)}
    yield "targets sung", len(sung), len(brief.targets)
    others = other_words(checks)
    yield "in level", sum(map(brief.allows, others)), len(others)
    language = get_language(brief.language)
    for first in range(0, count - VERSE_LINES + 1, VERSE_LINES):
        last_words = [c.words[-1] for at, c in checks.items() if 0 <= at - first < VERSE_LINES]
        yield "rhymed", is_rhymed(ending_of(w.text, w.sounds, language) for w in last_words), 1


def other_words(checks: Mapping[int, LineCheck]) -> list[str]:
    return [word for check in checks.values() for word in check.other_words]


def copies(lines: Sequence[str], trained_on: Container[str]) -> Share:
    return "copies", sum(plain(line) in trained_on for line in lines), len(lines)


def targets_in(line: str, brief: Brief) -> list[str]:
    try:
        words = [choices[0].text for choices in brief.read(line)]
    except WordsError:
        words = re.findall(r"\w+(?:['’-]\w+)*", line)
    language = get_language(brief.language)
    return [target for target in brief.targets if language.spans(words, brief.forms(target))]


def plain(line: str) -> str:
    return " ".join(re.findall(r"[\w']+", line.lower()))
