"""Trains the three adapters of the English writer's model, one after another."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM

from generation.lyrics.corpus import CorpusSong, read_corpus
from generation.lyrics.keyric.generator import CORPUS
from generation.lyrics.keyric.model import MODEL, WEIGHTS, adapter_path
from generation.lyrics.keyric.prompts import Prompter
from generation.lyrics.keyric.roles import GENERATOR, GUIDER, JUDGE, Adapter
from generation.lyrics.keyric.skeleton.expander import SHIPPED
from generation.lyrics.loading import load_transformer
from generation.lyrics.low_rank import merge
from generation.lyrics.weights import save_adapter
from generation.progress import silent
from generation.training.graded import JudgedLine, read_judged
from generation.training.keyric import examples, roles
from generation.training.keyric.extractor import load_extractor
from generation.training.loop import DEVICE, training_in

SENTENCES = Path("en-tatoeba", "eng.txt")
# The second round holds the lines that got past a judge who had learned from the first.
JUDGED = [WEIGHTS.shipped / f"graded-{number}.tsv" for number in (1, 2)]
_PLAIN_SENTENCES = 5_000


def train(sources: Sequence[Path]) -> Path:
    """The source holds `en-tatoeba/eng.txt`. The keywords come from the shipped extractor."""
    out = WEIGHTS.folder_for(MODEL)
    rng = random.Random(0)
    sentences = examples.plain_sentences(sources[0] / SENTENCES, _PLAIN_SENTENCES, rng)
    songs = [song for song in read_corpus(CORPUS) if not song.is_held_out]
    lines = [line.text for song in songs for line in song.lines]
    extracted = dict(zip(lines, load_extractor(SHIPPED).keywords(lines), strict=True))
    judged = [read_judged(path) for path in JUDGED]
    with training_in(out) as folder:
        train_adapters(sentences, songs, extracted, judged, folder)
    return out


def train_adapters(
    sentences: Sequence[CorpusSong],
    songs: Sequence[CorpusSong],
    extracted: Mapping[str, str],
    judged: Sequence[Sequence[JudgedLine]],
    folder: Path,
) -> None:
    # On lines this short, plain attention is the quicker to train.
    model, tokenizer = load_transformer(
        AutoModelForCausalLM, MODEL.folder(silent), attn_implementation="eager"
    )
    model.to(DEVICE)
    prompter, rng = Prompter(tokenizer), random.Random(0)
    torch.manual_seed(0)
    generator, guider, judge = (Adapter(model, d).to(DEVICE) for d in (GENERATOR, GUIDER, JUDGE))

    # First it learns to count, then to sing of any word, then to follow skeletons.
    for stage, texts, keywords, rate in (
        ("sentences", sentences, {}, 2e-3),
        ("verses", songs, {}, 1.5e-3),
        ("verses-again", songs, {}, 1.2e-3),
        ("skeletons", songs[::5], extracted, 3e-4),
    ):
        taught = list(examples.generator_examples(texts, keywords, prompter, rng))
        roles.teach_generator(model, generator, taught, rate, folder / f"{stage}.pt")
    save_adapter(generator, model, adapter_path(folder, GENERATOR))
    merge(model, generator.low_ranks)

    pairs = list(examples.guider_examples(songs, prompter, rng))
    roles.teach_guider(model, guider, pairs, folder / "guider.pt")
    save_adapter(guider, model, adapter_path(folder, GUIDER))

    for number, graded in enumerate(judged, 1):
        lessons = list(examples.judge_examples(songs, extracted, graded, prompter, rng))
        roles.teach_judge(model, judge, lessons, 2e-3 / number, folder / f"judge-{number}.pt")
    save_adapter(judge, model, adapter_path(folder, JUDGE))
