"""How many lines a song has, and which of them bring back a chorus."""

from dataclasses import replace

from generation.brief import MAX_LINES, Brief
from generation.errors import WordsError
from generation.language import get_language
from generation.lyrics.skeleton import choose_keywords, times_wanted
from generation.music.excerpt import Excerpt

_USUAL_LINES = 8


def lay_out_lines(excerpt: Excerpt, brief: Brief) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """For each line of the song, the first line that has its words, and its keyword.

    With a chorus, a song is as short as lets each target be sung three times, where any does.
    """
    verse = len(excerpt.lines)
    chorus = _chorus(excerpt) if brief.chorus else {}

    def echoes(count: int) -> tuple[int, ...]:
        firsts: dict[int, int] = {}
        places = (chorus.get(line % verse) for line in range(count))
        return tuple(i if at is None else firsts.setdefault(at, i) for i, at in enumerate(places))

    # Whole verses: about eight lines, with a line for every target, and a chorus heard again.
    verses = range(verse * max(round(_USUAL_LINES / verse), 1), MAX_LINES, verse)
    whole = [count for count in verses if not chorus or len(set(echoes(count))) < count]
    layouts = map(echoes, [brief.line_count] if brief.line_count else [*whole, MAX_LINES])
    roomy = [layout for layout in layouts if len(set(layout)) >= len(brief.targets)]
    if not roomy:
        counts = range(MAX_LINES + 1)
        enough = next((n for n in counts if len(set(echoes(n))) >= len(brief.targets)), None)
        raise WordsError(
            f"{len(brief.targets)} words need a line each, and with its chorus this song has only "
            f"{len(set(echoes(brief.line_count or MAX_LINES)))} different lines: "
            + (f"ask for {enough} lines, or " if enough else "")
            + "leave the chorus out."
        )
    for layout in roomy:
        keywords = _keywords(layout, excerpt, brief)
        if not _seldom(keywords, brief):
            return layout, keywords
    return roomy[0], _keywords(roomy[0], excerpt, brief)


def too_few_lines(keywords: tuple[str, ...], excerpt: Excerpt, brief: Brief) -> str:
    """What to tell the teacher if the song is too short to sing each target often enough."""
    if not (seldom := _seldom(keywords, brief)):
        return ""
    longer = lay_out_lines(excerpt, replace(brief, line_count=None))[1]
    remedy = "use fewer words" if _seldom(longer, brief) else f"ask for {len(longer)} lines"
    return f"With so few lines, “{seldom[0]}” may not be sung three times: {remedy}."


def _seldom(keywords: tuple[str, ...], brief: Brief) -> list[str]:
    return [target for target in brief.targets if keywords.count(target) < times_wanted(brief)]


def _keywords(echoes: tuple[int, ...], excerpt: Excerpt, brief: Brief) -> tuple[str, ...]:
    new, verse = sorted(set(echoes)), excerpt.as_sung.phrases
    phrases, times = [verse[i % len(verse)] for i in new], [echoes.count(i) for i in new]
    chosen = choose_keywords(brief.targets, phrases, get_language(brief.language), times)
    return tuple(chosen[new.index(echo)] for echo in echoes)


def _chorus(excerpt: Excerpt) -> dict[int, int]:
    """A tune with no chorus of its own gets a refrain: the last lines of each verse."""
    verse = len(excerpt.lines)
    if 0 < len(excerpt.chorus) < verse:
        return excerpt.chorus
    return {line: line for line in range(verse - min(verse // 2, 4), verse)}
