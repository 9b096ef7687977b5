"""The skeleton extractor and expander, on songs that nothing was trained on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from generation.benchmarks.english import skeleton_measures as measures
from generation.benchmarks.english.keyword_baselines import textrank, yake_keywords
from generation.language import get_language
from generation.lyrics.corpus import read_corpus
from generation.lyrics.keyric.generator import CORPUS
from generation.lyrics.keyric.prompts import count_syllables
from generation.lyrics.keyric.skeleton.expander import SHIPPED, expand, load_expander
from generation.lyrics.keyric.skeleton.lemmas import words_of
from generation.training.keyric.extractor import load_extractor
from generation.training.keyric.pairs import PairedSong, PhrasePool, paired_songs
from generation.training.keyric.skeleton import texts_of

_SEEDS = 3
_LEVEL = "B1"
_NOTES = (
    "REP: MiniLM's cosine of a line and its keyword. The extractor's vectors come from MiniLM.",
    "CO (lower is better): on the smoothed graph of the extractor's own labels, which favours it.",
    "UNI (lower is better): one keyword for each line gives 0 by construction.",
    "CMR: on the scores; a regression from phrases to lines stands in for the paper's joint space.",
    "DIV: the mean number of words that two skeletons do not share.",
    "Not in the paper: `in song` is the share of added keywords that the real song has, `theme` is "
    "their MiniLM cosine with its text, and `filled` is the share of free lines that got one.",
)


@dataclass(frozen=True)
class Request:
    title: str
    seeds: list[str]
    song: PairedSong


def measure_skeletons(corpora: Path) -> Iterator[str]:
    """`corpora` holds the folders songs-nursery, songs-hymns and songs-lieder."""
    paired, random = paired_songs(corpora), np.random.default_rng(0)
    cross_modal = measures.CrossModal(
        load_expander(SHIPPED), [song for song in paired if not song.is_held_out]
    )
    held_out = [song for song in paired if song.is_held_out]
    pool, extractor = PhrasePool(held_out), load_extractor(SHIPPED)

    def request(title: str, song: PairedSong) -> Request:
        keywords = sorted(set(extractor.keywords(song.lines)) - {""})
        return Request(title, random.permutation(keywords)[:_SEEDS].tolist(), song)

    scores, verses = [request("", song) for song in held_out], []
    for verse in read_corpus(CORPUS):
        if verse.is_held_out:
            drawn = pool.draw(list(map(count_syllables, texts_of(verse))), random)
            song = PairedSong(tuple(texts_of(verse)), tuple(pool.phrases[i] for i in drawn))
            verses.append(request(verse.title, song))

    yield f"Skeletons of {len(verses)} held-out verses and {len(scores)} held-out scores"
    extractors = {"extractor": extractor.keywords, "TextRank": textrank, "YAKE": yake_keywords}
    for name, extract in extractors.items():
        yield f"{name}: {_extraction(extract, verses, scores, cross_modal)}"

    yield f"Expanded from {_SEEDS} of a song's keywords, and a verse's title, at level {_LEVEL}"
    for name, grow in _expanders(pool, random).items():
        yield f"{name}: {_expansion(grow, verses, scores, cross_modal)}"
    yield from _NOTES


def _extraction(
    extract: Callable[[Sequence[str]], list[str]],
    verses: Sequence[Request],
    scores: Sequence[Request],
    cross_modal: measures.CrossModal,
) -> str:
    songs = [verse.song.lines for verse in verses]
    skeletons = list(map(extract, songs))
    keywords = [word for line_up in map(measures.by_line, skeletons, songs) for word in line_up]
    pairs = list(zip(keywords, (line for song in songs for line in song), strict=True))
    sung = [measures.by_line(extract(score.song.lines), score.song.lines) for score in scores]
    return (
        f"REP {measures.likeness(pairs):.3f}, "
        f"UNI {np.mean(list(map(measures.uniformity, skeletons, songs))):.2f}, "
        f"{_shared_measures(skeletons, sung, scores, cross_modal)}"
    )


def _expanders(
    pool: PhrasePool, random: np.random.Generator
) -> dict[str, Callable[[Request], list[str]]]:
    allowed, graph = get_language("en").vocabulary(_LEVEL), load_expander(SHIPPED).graph
    labels = (graph.vectors.words[row] for song in graph.songs for row in song.keywords)
    keywords = np.array([word for word in labels if word in allowed])

    def as_shipped(request: Request) -> list[str]:
        phrases = request.song.phrases
        misfit = np.zeros((len(request.seeds), len(phrases)))
        return expand(request.title, request.seeds, phrases, misfit, allowed, seed=0)

    def on_shuffled_music(request: Request) -> list[str]:
        """Other songs' phrases of the same lengths, so that the same words fit."""
        drawn = pool.draw([len(phrase.slots) for phrase in request.song.phrases], random)
        song = replace(request.song, phrases=tuple(pool.phrases[i] for i in drawn))
        return as_shipped(replace(request, song=song))

    def at_random(request: Request) -> list[str]:
        added = random.choice(keywords, len(request.song.lines) - len(request.seeds))
        return list(map(str, random.permutation([*request.seeds, *added])))

    return {"expander": as_shipped, "shuffled music": on_shuffled_music, "random": at_random}


def _expansion(
    grow: Callable[[Request], list[str]],
    verses: Sequence[Request],
    scores: Sequence[Request],
    cross_modal: measures.CrossModal,
) -> str:
    skeletons = list(map(grow, verses))
    added = [
        (word, " ".join(verse.song.lines))
        for verse, skeleton in zip(verses, skeletons, strict=True)
        for word in skeleton
        if word not in verse.seeds
    ]
    hits = [word in (w.lemma for w in words_of(text)) for word, text in added if word]
    return (
        f"{_shared_measures(skeletons, list(map(grow, scores)), scores, cross_modal)}, "
        f"in song {np.mean(hits):.1%}, theme {measures.likeness(added):.3f}, "
        f"filled {len(hits) / len(added):.1%}"
    )


def _shared_measures(
    of_verses: Sequence[measures.Skeleton],
    of_scores: Sequence[measures.Skeleton],
    scores: Sequence[Request],
    cross_modal: measures.CrossModal,
) -> str:
    relevance = cross_modal.relevance(
        [word for skeleton in of_scores for word in skeleton],
        [phrase for score in scores for phrase in score.song.phrases],
    )
    return (
        f"CO {measures.coherence(of_verses, load_expander(SHIPPED).graph):.2f}, "
        f"CMR {relevance:.3f}, DIV {measures.diversity(of_verses):.1f}"
    )
