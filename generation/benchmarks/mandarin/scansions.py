"""Chen and Teufel's Table 6: the M-scansion methods, on Cantonese songs that none trained on."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import eq
from pathlib import Path
from tempfile import TemporaryDirectory

from generation.errors import WordsongError
from generation.language.contour import contour, violations
from generation.lyrics.scansion.melody import gpt2, hmm, neumes, similarity
from generation.lyrics.scansion.symbols import SYMBOLS, Scansion
from generation.training.scansion.cantonese import (
    REPRESENTATIONS,
    SungLine,
    SungSong,
    cantonese_songs,
    read_cantopop,
    read_icomposer,
    usable_lines,
)
from generation.training.scansion.melody import train_scanners

_TESTED_ONE_IN = 10
_TELLING_LENGTH = 8  # two songs that share a line this long are one song
_NOTES = (
    "Accuracy: syllables whose symbol is that of the song's own tone.",
    "Violation: steps that go against the melody, as a share of syllables.",
    "Same contour: steps that rise, fall or stay with the melody. Flatness violates nothing.",
    "The shipped models are trained on the Cantopop corpus, and the others on iComposer's songs.",
)


def measure_scansions(corpora: Path) -> Iterator[str]:
    """`corpora` holds the folders songs-icomposer and songs-cantopop."""
    cantopop, unlabelled = read_cantopop(corpora), read_icomposer(corpora, _jyutping)
    for name, songs in (("iComposer", unlabelled), ("Cantopop", cantopop)):
        counts = (f"{len(cantonese_songs(songs, r))} with {r} tones" for r in REPRESENTATIONS)
        yield f"Of {len(songs)} {name} songs, the Cantonese filter passes {', '.join(counts)}"

    trained_on, tested_on = split(cantonese_songs(unlabelled), also_seen=cantopop)
    lessons, lines = usable_lines(trained_on), usable_lines(tested_on)
    if not lessons or not lines:
        raise WordsongError(f"{corpora} has too few Cantonese songs to train and test on.")
    yield (
        f"Trained on {len(lessons)} lines of {len(trained_on)} songs, tested on {len(lines)} lines "
        f"({sum(len(line.tones) for line in lines)} syllables) of {len(tested_on)} songs"
    )
    with TemporaryDirectory() as folder:
        train_scanners(lessons, Path(folder))
        methods: dict[str, Callable[[Sequence[int], int], Scansion]] = {
            "neumes": neumes.scan,
            "similarity": similarity.scan,
            "HMM": partial(hmm.scan, folder=Path(folder)),
            "GPT-2": partial(gpt2.scan, folder=Path(folder)),
            "shipped HMM": hmm.scan,
            "shipped GPT-2": gpt2.scan,
        }
        for heights in SYMBOLS:
            for name, scan in methods.items():
                yield _row(name, heights, lines, [scan(line.pitches, heights) for line in lines])
            [(usual, _)] = Counter(s for x in lessons for s in x.scansion(heights)).most_common(1)
            yield _row("commonest symbol", heights, lines, [(usual,) * len(x.tones) for x in lines])
            yield _row("the songs' own tones", heights, lines, [x.scansion(heights) for x in lines])
    yield from _NOTES


def split(
    songs: Sequence[SungSong], also_seen: Sequence[SungSong]
) -> tuple[list[SungSong], list[SungSong]]:
    """Songs to train on and to test on. A song may come twice, under different names."""
    training = [song for index, song in enumerate(songs) if index % _TESTED_ONE_IN]
    seen = "".join(line.text for song in (*training, *also_seen) for line in song.lines)
    return training, [
        song
        for song in songs[::_TESTED_ONE_IN]
        if not any(len(line.text) >= _TELLING_LENGTH and line.text in seen for line in song.lines)
    ]


def _row(name: str, heights: int, lines: Sequence[SungLine], scansions: Sequence[Scansion]) -> str:
    right = against = along = 0
    for line, scansion in zip(lines, scansions, strict=True):
        right += sum(map(eq, scansion, line.scansion(heights)))
        against += violations(scansion, line.pitches)
        along += sum(map(eq, contour(scansion), contour(line.pitches)))
    syllables = sum(map(len, scansions))
    return (
        f"{heights} heights, {name}: accuracy {right / syllables:.3f}, "
        f"violation {against / syllables:.2%}, same contour {along / (syllables - len(lines)):.1%}"
    )


def _jyutping(text: str) -> list[str | None]:
    try:
        import ToJyutping  # type: ignore[import-untyped]
    except ImportError:
        raise WordsongError("Reading iComposer's songs needs the package ToJyutping.") from None
    return [sound for _, sound in ToJyutping.get_jyutping_list(text)]
