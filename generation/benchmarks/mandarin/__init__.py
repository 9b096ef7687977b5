"""The figures of the Mandarin writer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from generation.benchmarks.lyrics.plans import FULL, System, corpora_and_work, read_plans, searching
from generation.benchmarks.lyrics.report import Suite, report
from generation.benchmarks.lyrics.speed import measure_speed
from generation.benchmarks.mandarin import figures
from generation.benchmarks.mandarin.scansions import measure_scansions
from generation.lyrics.scansion.generator import DEFAULT_MIX, Mix
from generation.lyrics.scansion.writer import load
from generation.progress import silent
from generation.training.graded import read_judged
from generation.training.scansion.adapters import JUDGED
from generation.training.scansion.examples import public_sentences

_BRIEFS = Path(__file__).with_name("briefs.tsv")
_LEVELS = Path("words-hsk", "hsk30.csv")


def _mixed(mix: Mix) -> System:
    return searching(lambda: replace(load(silent), mix=mix))


SYSTEMS = {
    FULL: _mixed(DEFAULT_MIX),
    "3 heights": _mixed(replace(DEFAULT_MIX, heights=3)),
    "no scansion": _mixed(replace(DEFAULT_MIX, heights=0)),
    "no scansion or steering": _mixed(replace(DEFAULT_MIX, heights=0, violation=0)),
}


def measure(folders: Sequence[Path]) -> Iterator[str]:
    corpora, work = corpora_and_work(folders)
    planned = read_plans("zh", _BRIEFS, corpora)
    graded = (line.text for path in JUDGED for line in read_judged(path))
    suite = Suite(
        SYSTEMS,
        also_trained_on=[*public_sentences(corpora), *graded],
        of_the_songs=partial(figures.of_the_songs, figures.read_levels(corpora / _LEVELS)),
        of_the_text=figures.of_the_text,
        means=figures.MEANS,
    )
    yield from measure_speed([plan for plan, _ in planned])
    yield from report(suite, planned, work)
    yield from measure_scansions(corpora)
