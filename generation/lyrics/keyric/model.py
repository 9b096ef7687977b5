"""The English writer's model: pretrained weights, and the adapters that were trained for them."""

from dataclasses import dataclass
from pathlib import Path

from transformers import AutoModelForCausalLM

from generation.lyrics.keyric.judge import Judge
from generation.lyrics.keyric.prompts import Piece, Prompter
from generation.lyrics.keyric.readers import readers_for
from generation.lyrics.keyric.roles import GENERATOR, GUIDER, JUDGE, Adapter, Design, Role
from generation.lyrics.loading import TRANSFORMER_FILES, load_transformer
from generation.lyrics.low_rank import merge
from generation.lyrics.tree import Reader
from generation.lyrics.weights import TrainedWeights, with_weights
from generation.pretrained import Pretrained

MODEL = Pretrained(
    "English writer",
    "WORDSONG_ENGLISH_MODEL",
    "HuggingFaceTB/SmolLM2-360M-Instruct",
    TRANSFORMER_FILES,
)
WEIGHTS = TrainedWeights("English", "WORDSONG_ENGLISH_WEIGHTS", "keyric", GENERATOR.name)


@dataclass(frozen=True)
class Model:
    """A model that has no adapters is a generator alone, and learns from examples in its prompt."""

    prompter: Prompter
    generator: Reader[Piece]
    guider: Reader[Piece] | None = None
    judge: Judge | None = None
    is_trained: bool = True


def load_model(folder: Path, weights: Path) -> Model:
    with MODEL.loading():
        base, tokenizer = load_transformer(AutoModelForCausalLM, folder)
    prompter = Prompter(tokenizer)
    if not WEIGHTS.are_for(base, weights):
        return Model(prompter, readers_for([Role(base)])[0], is_trained=False)
    with WEIGHTS.loading(weights):
        designs = GENERATOR, GUIDER, JUDGE
        adapters = [
            with_weights(Adapter(base, each), adapter_path(weights, each)) for each in designs
        ]
    merge(base, adapters[0].low_ranks)
    generator, guider, judge = readers_for([Role(base, adapter) for adapter in adapters])
    return Model(prompter, generator, guider, Judge(judge, prompter, adapters[2].to_odds.numpy()))


def adapter_path(weights: Path, design: Design) -> Path:
    return weights / f"{design.name}.safetensors"
