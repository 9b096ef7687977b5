"""The Mandarin writer's models: an mBART, and pretrained BERT with the adapters trained for it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForMaskedLM, AutoTokenizer, MBartForConditionalGeneration

from generation.errors import ModelError
from generation.lyrics.loading import TRANSFORMER_FILES, load_transformer
from generation.lyrics.scansion.asks import CUES
from generation.lyrics.scansion.bert import Alphabet, JudgeAdapter, WriterAdapter
from generation.lyrics.scansion.mbart import Translator
from generation.lyrics.scansion.readers import Judge, Proposer
from generation.lyrics.weights import TrainedWeights, with_weights
from generation.pretrained import Pretrained

MODEL = Pretrained(
    "Mandarin writer", "WORDSONG_MANDARIN_MODEL", "google-bert/bert-base-chinese", TRANSFORMER_FILES
)
WEIGHTS = TrainedWeights("Mandarin", "WORDSONG_MANDARIN_WEIGHTS", "scansion", "writer")
MBART = TrainedWeights("mBART", "WORDSONG_MANDARIN_MBART", "mbart", "model")


@dataclass(frozen=True)
class Model:
    alphabet: Alphabet
    translator: Translator
    proposer: Proposer
    judge: Judge | None  # None for a BERT that has no adapters

    @cached_property
    def mbart_ids(self) -> NDArray[np.int64]:
        """For each sign of the alphabet."""
        return np.array(self.translator.ids(self.alphabet.signs))


def load_model(folder: Path, weights: Path, mbart: Path) -> Model:
    with MODEL.loading():
        base, tokenizer = load_transformer(AutoModelForMaskedLM, folder)
    if base.config.model_type != "bert":
        raise ModelError(f"The {MODEL.role} must be a BERT model: check {MODEL.variable}.")
    alphabet, translator = Alphabet(tokenizer), load_translator(mbart)
    if not WEIGHTS.are_for(base, weights):
        untrained = WriterAdapter(base, alphabet).requires_grad_(False)
        return Model(alphabet, translator, Proposer(base, alphabet, untrained), judge=None)
    with WEIGHTS.loading(weights):
        writer = with_weights(WriterAdapter(base, alphabet), weights / "writer.safetensors")
        judge = with_weights(JudgeAdapter(base), weights / "judge.safetensors")
    readers = Proposer(base, alphabet, writer), Judge(base, alphabet, judge)
    return Model(alphabet, translator, *readers)


def load_translator(folder: Path) -> Translator:
    with MBART.loading(folder):
        model = MBartForConditionalGeneration.from_pretrained(folder, dtype=torch.float32)
        tokenizer = AutoTokenizer.from_pretrained(folder)
    if not set(CUES) <= set(tokenizer.get_vocab()):
        raise ModelError(
            f"The mBART in {folder} has not learned scansion: run `train mbart` on it."
        )
    return Translator(model.requires_grad_(False), tokenizer)
