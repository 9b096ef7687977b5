"""Has each system write the same songs, and adds up their figures and blind labels."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from generation.benchmarks.lyrics import figures
from generation.benchmarks.lyrics.figures import Share
from generation.benchmarks.lyrics.plans import FULL, System
from generation.benchmarks.lyrics.sheets import labels_of
from generation.lyrics.corpus import corpus_of, read_corpus
from generation.pipeline import Plan

Lyrics = Sequence[Sequence[str]]
_SHOWN = 10


@dataclass(frozen=True)
class Suite:
    systems: Mapping[str, System]
    also_trained_on: Iterable[str]  # lines, beside the verses'
    of_the_songs: Callable[[Lyrics, Sequence[Plan]], Iterable[Share]]
    of_the_text: Callable[[Lyrics], Iterable[Share]]  # also taken of the corpus's held-out songs
    means: Sequence[str]  # the figures that are no percentages


def report(suite: Suite, planned: Sequence[tuple[Plan, str]], work: Path) -> Iterator[str]:
    """Songs and labelling sheets are kept in `work`, so a second run only adds up the labels."""
    plans, tunes = zip(*planned, strict=True)
    corpus = read_corpus(corpus_of(plans[0].brief.language))
    verses = (line.text for song in corpus if not song.is_held_out for line in song.lines)
    trained_on = set(map(figures.plain, (*verses, *suite.also_trained_on)))
    work.mkdir(parents=True, exist_ok=True)
    songs: dict[str, list[list[str]]] = {}
    for name, system in suite.systems.items():
        if (kept := work / f"{name}.json").exists():
            yield f"Reading the songs of an earlier run; delete {kept} to write them again"
        else:
            yield f"Writing {len(plans)} songs: {name}"
            text = json.dumps(list(system(plans)), ensure_ascii=False, indent=1)
            kept.write_text(text, encoding="utf-8")
        songs[name] = json.loads(kept.read_text(encoding="utf-8"))
    for plan, tune, lines in list(zip(plans, tunes, songs[FULL], strict=True))[:_SHOWN]:
        yield f"\n{plan.brief.heading} ({plan.brief.level}, {tune}): {_asked(plan)}"
        yield from (f"  {line}" for line in lines)

    written = [pair for lyrics in songs.values() for pair in zip(plans, lyrics, strict=True)]
    sound = labels_of((i for pair in written for i in _line_items(*pair)), work / "lines.tsv")
    themed = labels_of((_song_item(*pair) for pair in written), work / "songs.tsv")
    for name, lyrics in songs.items():
        shares: list[Share] = []
        for plan, lines in zip(plans, lyrics, strict=True):
            shares += [*figures.against_the_plan(lines, plan), figures.copies(lines, trained_on)]
            shares += [("sound lines", sound[i], 1) for i in _line_items(plan, lines) if i in sound]
            if (song := _song_item(plan, lines)) in themed:
                shares.append(("one theme", themed[song], 1))
        yield f"\n{name}"
        shares += [*suite.of_the_songs(lyrics, plans), *suite.of_the_text(lyrics)]
        yield from totals(shares, suite.means)

    unseen = [[line.text for line in song.lines] for song in corpus if song.is_held_out]
    yield "\nheld-out songs of the corpus"
    copied = [figures.copies(lines, trained_on) for lines in unseen]
    yield from totals([*copied, *suite.of_the_text(unseen[: len(plans)])], suite.means)
    yield f"\nSound lines and themes count the rows labelled 1 or 0 in the two sheets in {work}."


def totals(shares: Iterable[Share], means: Sequence[str]) -> Iterator[str]:
    sums: dict[str, list[float]] = defaultdict(lambda: [0, 0])
    for name, part, whole in shares:
        sums[name][0] += part
        sums[name][1] += whole
    for name, (part, whole) in sums.items():
        if name in means:
            yield f"  {name}: {part / whole:.3f}"
        elif whole:
            yield f"  {name}: {part / whole:.1%} ({part:.0f} of {whole:.0f})"


def _asked(plan: Plan, targets: Iterable[str] | None = None) -> str:
    targets = plan.brief.targets if targets is None else targets
    return ", ".join(str(plan.brief.sense(target)) for target in targets)


def _line_items(plan: Plan, lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    return ((_asked(plan, figures.targets_in(line, plan.brief)), line) for line in lines)


def _song_item(plan: Plan, lines: Sequence[str]) -> tuple[str, str]:
    return plan.brief.heading, " / ".join(lines)
