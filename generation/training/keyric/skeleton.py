"""Rebuilds everything in `assets/skeleton/`."""

from collections.abc import Sequence
from pathlib import Path

from generation.lyrics.corpus import CorpusSong, read_corpus
from generation.lyrics.keyric.generator import CORPUS
from generation.lyrics.keyric.prompts import count_syllables
from generation.lyrics.keyric.skeleton.expander import GRAPH_WEIGHTS, PHRASE_WEIGHTS, SHIPPED
from generation.lyrics.keyric.skeleton.graph import KeywordGraph, LabelledSong
from generation.lyrics.keyric.skeleton.lemmas import words_of
from generation.lyrics.keyric.skeleton.vectors import WordVectors, known
from generation.lyrics.weights import save_weights
from generation.training.keyric.embedding import distil_vectors
from generation.training.keyric.expansion import Lessons, train_network
from generation.training.keyric.extractor import WEIGHTS, load_extractor
from generation.training.keyric.masked_music import train_phrase_encoder
from generation.training.keyric.pairs import PairedSong, PhrasePool, paired_songs
from generation.training.keyric.vae import train_extractor
from generation.training.loop import training_in


def train(sources: Sequence[Path]) -> Path:
    with training_in(SHIPPED) as folder:
        train_skeleton(sources[0], folder, folder)
    return SHIPPED


def train_skeleton(corpora: Path, out: Path, checkpoints: Path) -> None:
    """`corpora` holds the folders songs-nursery, songs-hymns and songs-lieder."""
    scores = [song for song in paired_songs(corpora) if not song.is_held_out]
    verses = [song for song in read_corpus(CORPUS) if not song.is_held_out]
    out.mkdir(parents=True, exist_ok=True)
    distil_vectors([line for song in verses for line in texts_of(song)]).save(out)
    build_extractor(verses, out, checkpoints)
    build_expander(verses, scores, out, checkpoints)


def build_extractor(verses: Sequence[CorpusSong], out: Path, checkpoints: Path) -> None:
    """`out` already holds the word vectors."""
    songs = list(map(texts_of, verses))
    encoder = train_extractor(songs, WordVectors.load(out), checkpoints / "extractor.pt")
    save_weights(encoder, out / WEIGHTS)


def build_expander(
    verses: Sequence[CorpusSong], scores: Sequence[PairedSong], out: Path, checkpoints: Path
) -> None:
    """`out` already holds the extractor."""
    vectors, extractor = WordVectors.load(out), load_extractor(out)

    def labelled(title: str, lines: Sequence[str]) -> LabelledSong:
        keywords = list(map(vectors.row, extractor.keywords(lines)))
        content = (vectors.row(w.lemma) for line in lines for w in words_of(line) if w.is_content)
        return LabelledSong(vectors.rows(title), sorted(known({*content, *keywords})), keywords)

    # The scores stay out of the graph, so their archaic words are never offered.
    graph = KeywordGraph(vectors, [labelled(song.title, texts_of(song)) for song in verses])
    graph.save(out)

    pool = PhrasePool(scores)
    encoder = train_phrase_encoder(pool.phrases, checkpoints / "phrases.pt")
    save_weights(encoder, out / PHRASE_WEIGHTS)

    syllables = [list(map(count_syllables, texts_of(song))) for song in verses]
    lessons = Lessons(graph, syllables, [labelled("", s.lines) for s in scores], pool, encoder)
    network = train_network(lessons, vectors.table.shape[1], checkpoints / "expander.pt")
    save_weights(network, out / GRAPH_WEIGHTS)


def texts_of(song: CorpusSong) -> list[str]:
    return [line.text for line in song.lines]
