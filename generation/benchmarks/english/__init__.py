"""The figures of the English writer."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from generation.benchmarks.english import figures
from generation.benchmarks.english.skeletons import measure_skeletons
from generation.benchmarks.english.systems import SYSTEMS
from generation.benchmarks.lyrics.plans import corpora_and_work, read_plans
from generation.benchmarks.lyrics.report import Suite, report
from generation.benchmarks.lyrics.speed import measure_speed
from generation.training.graded import read_judged
from generation.training.keyric.adapters import JUDGED, SENTENCES

_BRIEFS = Path(__file__).with_name("briefs.tsv")
_LEVELS = Path("words-cefr", "cefrj-vocabulary-profile-1.5.csv")


def measure(folders: Sequence[Path]) -> Iterator[str]:
    corpora, work = corpora_and_work(folders)
    planned = read_plans("en", _BRIEFS, corpora)
    sentences = (corpora / SENTENCES).read_text(encoding="utf-8").splitlines()
    suite = Suite(
        SYSTEMS,
        also_trained_on=[*sentences, *(line.text for path in JUDGED for line in read_judged(path))],
        of_the_songs=partial(figures.of_the_songs, figures.read_levels(corpora / _LEVELS)),
        of_the_text=figures.of_the_text,
        means=figures.COSINES,
    )
    yield from measure_speed([plan for plan, _ in planned])
    yield from report(suite, planned, work)
    yield from measure_skeletons(corpora)
