"""Pretrained models: fetched from Hugging Face on first use, or read from a named folder."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from generation.errors import ModelError
from generation.progress import Report, Status

_PERCENT_STEP = 2
_QUIET_BELOW_BYTES = 5_000_000


@dataclass(frozen=True)
class Pretrained:
    role: str  # what a teacher sees it called
    variable: str  # the setting that names another model, or a folder
    default: str
    files: tuple[str, ...]

    @property
    def source(self) -> str:
        return os.environ.get(self.variable) or self.default

    def folder(self, report: Report) -> Path:
        """Asks the network only for files that are not here yet."""
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        named = Path(self.source).expanduser()
        if named.is_dir():
            if missing := [file for file in self.files if not (named / file).is_file()]:
                raise ModelError(f"The folder of the {self.role}, {named}, has no {missing[0]}.")
            return named
        try:
            for file in self.files:
                path = try_to_load_from_cache(self.source, file)
                if not isinstance(path, str):
                    path = hf_hub_download(self.source, file, tqdm_class=self._bar(report))
        # The client raises OSError, ValueError and its HTTP library's own errors.
        except Exception as error:
            raise ModelError(
                f"The {self.role} ({self.source}) could not be downloaded: check the internet "
                f"connection and free disk space, or set {self.variable} to a folder that holds it."
            ) from error
        return Path(str(path).removesuffix(str(Path(file))))

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Wraps a library's read of the files, which fails in its own way if they are damaged."""
        try:
            yield
        except Exception as error:
            raise ModelError(
                f"The {self.role} ({self.source}) could not be loaded: its files are damaged or "
                "of another kind of model, or memory ran out."
            ) from error

    def _bar(self, report: Report) -> type:
        from tqdm import tqdm

        role = self.role

        class Bar(tqdm):  # type: ignore[misc]
            def __init__(self, *args: Any, **options: Any) -> None:
                self.shown = -1
                super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})

            def display(self, *args: Any, **options: Any) -> None:
                if (self.total or 0) < _QUIET_BELOW_BYTES:
                    return
                percent = int(100 * self.n / self.total) // _PERCENT_STEP * _PERCENT_STEP
                if percent > self.shown:
                    self.shown, size = percent, f"{self.total / 1e6:,.0f} MB"
                    report(Status(f"Downloading the {role}, once only: {percent}% of {size}"))

        return Bar
