"""Trains the two adapters of the Mandarin writer's BERT, one after the other."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import AutoModelForMaskedLM

from generation.lyrics.corpus import CorpusSong
from generation.lyrics.loading import load_transformer
from generation.lyrics.scansion.bert import Alphabet, JudgeAdapter, WriterAdapter
from generation.lyrics.scansion.model import MODEL, WEIGHTS
from generation.lyrics.weights import save_adapter
from generation.progress import silent
from generation.training.graded import JudgedLine, read_judged
from generation.training.loop import DEVICE, training_in
from generation.training.scansion.bert import Pupil, teach_judge
from generation.training.scansion.examples import lessons_from, plain_sentences, training_songs

# A later round holds the lines that got past a judge who had learned from the earlier ones.
JUDGED = [WEIGHTS.shipped / f"graded-{number}.tsv" for number in (1, 2, 3)]
_PLAIN_SENTENCES = 16_000


def train(sources: Sequence[Path]) -> Path:
    """The source holds `zh-tatoeba` and `zh-storybooks`."""
    out, sentences = WEIGHTS.folder_for(MODEL), plain_sentences(sources[0])
    with training_in(out) as folder:
        train_adapters(sentences, training_songs(), list(map(read_judged, JUDGED)), folder)
    return out


def train_adapters(
    sentences: Sequence[CorpusSong],
    songs: Sequence[CorpusSong],
    judged: Sequence[Sequence[JudgedLine]],
    folder: Path,
) -> None:
    # On lines this short, plain attention is the quicker to train.
    model, tokenizer = load_transformer(
        AutoModelForMaskedLM, MODEL.folder(silent), attn_implementation="eager"
    )
    model.to(DEVICE)
    alphabet, rng, sentences = Alphabet(tokenizer), random.Random(0), list(sentences)
    torch.manual_seed(0)
    writer, judge = WriterAdapter(model, alphabet).to(DEVICE), JudgeAdapter(model).to(DEVICE)
    rng.shuffle(sentences)
    pupil = Pupil(model, alphabet, writer)
    pupil.teach(list(lessons_from(sentences[:_PLAIN_SENTENCES], rng)), 2e-3, folder / "plain.pt")
    for number, rate in enumerate((1.5e-3, 1.2e-3, 8e-4), 1):
        pupil.teach(list(lessons_from(songs, rng)), rate, folder / f"verses-{number}.pt")
    save_adapter(writer, model, folder / "writer.safetensors")
    # Each round is taught with those before it. At 1e-3, BERT learns nothing of them.
    for number in range(1, len(judged) + 1):
        lines = [line for graded in judged[:number] for line in graded]
        rate = 4e-4 if number == 1 else 2.5e-4
        teach_judge(model, alphabet, judge, lines, rate, folder / f"judge-{number}.pt")
    save_adapter(judge, model, folder / "judge.safetensors")
