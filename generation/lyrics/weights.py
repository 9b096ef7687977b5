"""What the project trains, on disk: safetensors in half precision."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from generation.assets import ASSETS
from generation.errors import ModelError, WordsongError
from generation.pretrained import Pretrained

Network = TypeVar("Network", bound=torch.nn.Module)


@dataclass(frozen=True)
class TrainedWeights:
    """A folder that ships with Wordsong, or the one that a setting names in its place."""

    role: str
    variable: str
    asset: str
    first_file: str

    @property
    def shipped(self) -> Path:
        return ASSETS / self.asset

    @property
    def folder(self) -> Path:
        return Path(os.environ.get(self.variable) or self.shipped).expanduser()

    @property
    def is_shipped(self) -> bool:
        return self.folder == self.shipped

    def folder_for(self, model: Pretrained) -> Path:
        """Where to save new weights. Another model's must not replace the shipped ones."""
        if self.is_shipped and model.source != model.default:
            raise WordsongError(f"Set {self.variable} to a folder for this model's own weights.")
        return self.folder

    @contextmanager
    def loading(self, folder: Path) -> Iterator[Path]:
        """Wraps a library's read of the files, and gives the first of them."""
        if not (path := folder / f"{self.first_file}.safetensors").is_file():
            raise ModelError(f"{folder} holds no {self.role} weights: check {self.variable}.")
        try:
            yield path
        except Exception as error:
            raise ModelError(f"The {self.role} weights in {folder} are damaged.") from error

    def are_for(self, base: Any, folder: Path) -> bool:
        """A model may go without the shipped weights, but not without those that a user named."""
        with self.loading(folder) as path, safe_open(path, "pt") as file:
            do_match = bool(file.metadata()["base"] == _fingerprint(base))
        if not do_match and folder != self.shipped:
            raise ModelError(f"The weights in {folder} were trained for another model.")
        return do_match


def save_weights(network: torch.nn.Module, path: Path, **notes: str) -> None:
    tensors = {name: value.half().cpu() for name, value in network.state_dict().items()}
    save_file(tensors, path, notes or None)


def with_weights(network: Network, path: Path) -> Network:
    network.load_state_dict(load_file(path))
    return network.eval().requires_grad_(False)


def save_adapter(adapter: torch.nn.Module, base: Any, path: Path) -> None:
    save_weights(adapter, path, base=_fingerprint(base))


def _fingerprint(base: Any) -> str:
    """The same for a model by name and for its copy in a folder. No adapter changes these rows."""
    rows = base.get_input_embeddings().weight[:64].bfloat16().float().cpu()
    return hashlib.sha256(rows.numpy().tobytes()).hexdigest()
