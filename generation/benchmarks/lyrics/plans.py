"""Briefs and tunes that nothing was trained or tuned on."""

import csv
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from generation.benchmarks.corpora import midi_pools
from generation.brief import make_brief
from generation.errors import WordsongError
from generation.lyrics.compose import compose
from generation.lyrics.writer import Writer
from generation.music.reader import open_tune
from generation.pipeline import Plan, plan_song

System = Callable[[Sequence[Plan]], Iterator[list[str]]]
FULL = "Wordsong"
_TUNES = ("midi-pop", "midi-folk")
_LINES = 8


def corpora_and_work(folders: Sequence[Path]) -> tuple[Path, Path]:
    if len(folders) != 2:
        raise WordsongError("Name the folder of the corpora, then a folder for the songs.")
    return folders[0], folders[1]


def read_plans(language: str, briefs: Path, corpora: Path) -> list[tuple[Plan, str]]:
    """Each with its tune's name. Development took its tunes from the other end of the shuffle."""
    pools, rng = midi_pools([corpora / name for name in _TUNES]), random.Random(0)
    for pool in pools:
        rng.shuffle(pool)
    with briefs.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    plans = []
    for number, row in enumerate(rows):
        brief = make_brief(
            language,
            row["words"].split("; "),
            level=row["level"],
            title=row["title"],
            line_count=_LINES,
            trust_spelling=True,
        )
        tune = pools[number % len(pools)].pop()
        plans.append((plan_song(brief, open_tune(str(tune))), tune.name))
    return plans


def searching(load: Callable[[], Writer]) -> System:
    def write(plans: Sequence[Plan]) -> Iterator[list[str]]:
        writer = load()
        for plan in plans:
            phrases = plan.arrangement.phrases
            lines = compose(plan.brief, phrases, plan.keywords, plan.echoes, writer)
            yield [line.text for line in lines]

    return write
