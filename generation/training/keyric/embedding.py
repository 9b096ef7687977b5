"""Distils a sentence encoder into one small vector for each dictionary form."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModel

from generation.assets import word_list
from generation.language import get_language
from generation.lyrics.keyric.skeleton.lemmas import words_of
from generation.lyrics.keyric.skeleton.vectors import Floats, WordVectors, unit
from generation.lyrics.loading import TRANSFORMER_FILES, load_transformer
from generation.pretrained import Pretrained
from generation.progress import silent

_WIDTH = 160
_TOP_LEVEL = "C1"
_BATCH = 256
_ENCODER = Pretrained(
    "sentence encoder",
    "WORDSONG_SENTENCE_ENCODER",
    "sentence-transformers/all-MiniLM-L6-v2",
    TRANSFORMER_FILES,
)


def embed(texts: Sequence[str], encoder: Pretrained = _ENCODER) -> Floats:
    """The sentence encoder's own unit vectors."""
    model, tokenizer = load_transformer(AutoModel, encoder.folder(silent))
    distinct = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    sums = []
    for start in range(0, len(distinct), _BATCH):
        tokens = tokenizer(
            list(distinct)[start : start + _BATCH], padding=True, return_tensors="pt"
        )
        with torch.inference_mode():
            states = model(**tokens).last_hidden_state.float()
        sums.append((states * tokens["attention_mask"][..., None]).sum(1))
    return unit(torch.cat(sums).numpy()[[distinct[text] for text in texts]])


def distil_vectors(lines: Sequence[str]) -> WordVectors:
    """For the words of these lines, commonest first, and then the others that a learner meets."""
    from lemminflect import getAllLemmas

    counts = Counter(word.lemma.lower() for line in lines for word in words_of(line))
    graded = {word.lower() for word in get_language("en").vocabulary(_TOP_LEVEL)}
    lemmas = {word for word in graded if any(word in f for f in getAllLemmas(word).values())}
    lemmas |= {name.lower() for name in word_list("en-names")}
    words = dict(counts.most_common()) | dict.fromkeys(sorted(lemmas - set(counts)), 0)
    full = embed(list(words))
    full -= full.mean(0)
    axes = np.linalg.svd(full, full_matrices=False).Vh[:_WIDTH]
    return WordVectors({"": 0} | words, np.pad(unit(full @ axes.T), ((1, 0), (0, 0))))
