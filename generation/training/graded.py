"""A writer's own lines, graded by a larger model, from which its judge learns."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from generation.training.loop import DEVICE


@dataclass(frozen=True)
class JudgedLine:
    text: str
    grade: int  # 0: not sound; 1: sound; 2: sound, and it shows what its words mean


def read_judged(path: Path) -> list[JudgedLine]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [JudgedLine(row["line"], int(row["grade"])) for row in rows]


def wanted_verdicts(grades: Sequence[int]) -> torch.Tensor:
    """For each line, whether it is sound and whether it is also telling."""
    return (torch.tensor(grades)[:, None] >= torch.tensor([1, 2])).float().to(DEVICE)
